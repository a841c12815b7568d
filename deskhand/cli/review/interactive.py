"""Asks about each waiting action in turn, and records the answers."""

from collections.abc import Sequence

from deskhand.cli.output.approvals import arguments, show_approval
from deskhand.cli.output.terminal import Showing, progress_bars, say
from deskhand.cli.review.filings import Filings, is_filing
from deskhand.cli.review.prompts import keypress, line
from deskhand.cli.runs.edits import parse_edit
from graphs.service import RunService
from state.actions import Action, Decision
from state.errors import DeskhandError
from state.i18n import msg
from state.report import Approval
from state.runs import Person


class InteractiveReview:
    """Asks the person at the terminal about each waiting action."""

    def __init__(self, service: RunService, person: Person, showing: Showing = progress_bars) -> None:
        self._service = service
        self._person = person
        self._showing = showing
        self._seen: set[str] = set()
        self._quit = False

    def ask_about(self, approvals: Sequence[Approval], heading: str = "") -> bool:
        """Each decision is recorded at once, and the runs carry on at the end. True if any did."""
        filings = Filings(self._service)  # Not kept, since carrying on changes the library.
        queue = filings.least_sure_first([each for each in approvals if each.id not in self._seen])
        if heading and queue and not self._quit:
            say(heading, aside=True)
        runs: dict[str, None] = {}
        while queue and not self._quit:
            asked, decisions = queue[0], self._ask(queue, filings)
            decided = self._record(decisions)
            queue = [each for each in queue if each.id not in self._seen]
            # A decision may have withdrawn or decided a rival, and a refusal shows that someone else was at work.
            if decisions and (not decided or any(each.rivals for each in queue)):
                fresh = {each.id: each for each in self._service.approvals(self._person)}
                queue = [fresh[each.id] for each in queue if each.id in fresh]
            filings.learn(decided)
            if decided and is_filing(asked) and [each.action for each in decisions] == [asked.id]:
                queue = filings.refit(asked, queue)
            runs |= dict.fromkeys([*(action.run for action in decided), *filings.changed_runs])
        with self._showing():
            for run in runs:
                self._service.carry_on(run)
        return bool(runs)

    def _record(self, decisions: Sequence[Decision]) -> list[Action]:
        try:
            decided = self._service.decisions.record(self._person, decisions) if decisions else []
        except DeskhandError as refusal:
            say(str(refusal), "red", aside=True)
            if decisions[0].edit or decisions[1:]:
                return []  # What still waits can be decided another way.
            decided = []
        self._seen |= {decision.action for decision in decisions}
        return decided

    def _ask(self, queue: Sequence[Approval], filings: Filings) -> list[Decision]:
        """With no decision, the action is asked about again, unless it was skipped."""
        approval = queue[0]
        if is_filing(approval):
            filings.show(approval)
        else:
            show_approval(approval, aside=True)
        if approval.needs_words:
            answer = line(msg("Your answer (Enter to leave it waiting)"))
            return [Decision(action=approval.id, approve=True, message=answer)] if answer else self._skip(approval)
        keys = _keys(approval, sum(each.likely for each in queue if is_filing(each)))
        key = keypress(keys, msg("({count} left)", count=len(queue)) + " " if len(queue) > 1 else "")
        self._quit = key == "q"
        if key in "sq":
            return self._skip(approval)
        if key == "a":
            return [Decision(action=each.id, approve=True) for each in filings.take_likely(queue)]
        if key in "tn" and is_filing(approval):
            return _other_folder(approval, filings, may_reject=key == "n")
        if key == "n":
            return [Decision(action=approval.id, approve=False)]
        if key == "b":
            return [Decision(action=approval.id, approve=True, keep_both=True)]
        if key == "e":
            return _edit(approval)
        return [Decision(action=approval.id, approve=True, choose=int(key) if key.isdigit() else None)]

    def _skip(self, approval: Approval) -> list[Decision]:
        self._seen.add(approval.id)
        return []


def _other_folder(approval: Approval, filings: Filings, may_reject: bool) -> list[Decision]:
    if may_reject:
        say(msg("Name its folder, or press Enter to leave it in the inbox."), aside=True)
    folder = filings.ask_for_folder(approval, msg("Topic folder (Tab completes)"))
    offered = [option.args["topic"] for option in approval.options] or [approval.args["topic"]]
    if folder and folder in offered:
        return [Decision(action=approval.id, approve=True, choose=offered.index(folder) + 1)]
    if folder:
        return [Decision(action=approval.id, approve=True, edit={"topic": folder})]
    if folder is None or not may_reject:
        return []
    say(msg("It stays in the inbox. To be asked again: deskhand organize --ask-again"), "dim", aside=True)
    return [Decision(action=approval.id, approve=False)]


def _edit(approval: Approval) -> list[Decision]:
    say(msg("Now: {arguments}", arguments=arguments(approval.args)), aside=True)
    try:
        return [Decision(action=approval.id, approve=True, edit=parse_edit(line(msg("Keys to change, as JSON"))))]
    except DeskhandError as error:
        say(str(error), "red", aside=True)
        return []


def _keys(approval: Approval, likely: int) -> dict[str, str]:
    keys = {"y": msg("yes")} | {str(number): "" for number in range(1, min(len(approval.options), 9) + 1)}
    if is_filing(approval):
        keys["t"] = msg("another folder")
    elif approval.kind != "question":
        keys["e"] = msg("edit")
    if approval.rivals:
        keys["b"] = msg("yes, and keep both")
    if is_filing(approval):
        keys["a"] = msg("all likely guesses ({likely})", likely=likely) if likely else ""
    return keys | {"n": msg("none of these") if is_filing(approval) else msg("no"), "s": msg("skip"), "q": msg("quit")}
