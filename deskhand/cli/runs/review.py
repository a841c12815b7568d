"""Goes through what waits at a terminal, one keypress for each."""

from collections.abc import Sequence

import typer

from deskhand.cli.output.approvals import arguments, show_approval
from deskhand.cli.output.terminal import Showing, progress_bars, say
from deskhand.cli.runs.edits import parse_edit
from graphs.service import RunService
from state.actions import Decision
from state.errors import DeskhandError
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
        queue = [each for each in approvals if each.id not in self._seen]
        if heading and queue and not self._quit:
            say(heading, aside=True)
        runs: dict[str, None] = {}
        while queue and not self._quit:
            decisions = self._ask(queue)
            try:
                decided = self._service.decisions.record(self._person, decisions)
            except DeskhandError as refusal:
                say(str(refusal), "red", aside=True)
                if decisions[0].edit:
                    continue  # The action still waits, so the edit can be tried again.
                decisions, decided = [], []
            runs |= dict.fromkeys(action.run for action in decided)
            self._seen |= {queue[0].id, *(decision.action for decision in decisions)}
            queue = [each for each in queue if each.id not in self._seen]
            if decided and any(each.rivals for each in queue):  # The decision may have withdrawn or decided one.
                fresh = {each.id: each for each in self._service.approvals(self._person)}
                queue = [fresh[each.id] for each in queue if each.id in fresh]
        with self._showing():
            for run in runs:
                self._service.carry_on(run)
        return bool(runs)

    def _ask(self, queue: Sequence[Approval]) -> list[Decision]:
        approval = queue[0]
        show_approval(approval, aside=True)
        if approval.needs_words:
            answer = _line("Your answer (Enter to leave it waiting)")
            return [Decision(action=approval.id, approve=True, message=answer)] if answer else []
        alike = [each for each in queue if _is_guess(each)] if _is_guess(approval) else []
        keys = _keys(approval, len(alike))
        key = _keypress(keys, f"({len(queue)} left) " if len(queue) > 1 else "")
        self._quit = key == "q"
        if key in "sq":
            return []
        if key == "a":
            return [Decision(action=each.id, approve=True) for each in alike]
        if key == "n":
            return [Decision(action=approval.id, approve=False)]
        if key == "b":
            return [Decision(action=approval.id, approve=True, keep_both=True)]
        if key == "t":
            topic = _line("Topic folder")
            return [Decision(action=approval.id, approve=True, edit={"topic": topic})] if topic else self._ask(queue)
        if key == "e":
            return self._edit(queue)
        return [Decision(action=approval.id, approve=True, choose=int(key) if key.isdigit() else None)]

    def _edit(self, queue: Sequence[Approval]) -> list[Decision]:
        say(f"Now: {arguments(queue[0].args)}", aside=True)
        try:
            return [Decision(action=queue[0].id, approve=True, edit=parse_edit(_line("Keys to change, as JSON")))]
        except DeskhandError as error:
            say(str(error), "red", aside=True)
            return self._ask(queue)


def _is_guess(approval: Approval) -> bool:
    return all(call.tool == "file_note" for call in approval.options) and approval.tool == "file_note"


def _keys(approval: Approval, alike: int) -> dict[str, str]:
    keys = {"y": "yes"} | {str(number): "" for number in range(1, min(len(approval.options), 9) + 1)}
    if _is_guess(approval):
        keys["t"] = "another topic"
    elif approval.kind != "question":
        keys["e"] = "edit"
    if approval.rivals:
        keys["b"] = "yes, and keep both"
    if alike > 1:
        keys["a"] = f"best guess for all {alike} unsure notes"
    return keys | {"n": "no", "s": "skip", "q": "quit"}


def _keypress(keys: dict[str, str], prefix: str) -> str:
    numbers = [key for key in keys if key.isdigit()]
    words = [f"[{key}] {meaning}" for key, meaning in keys.items() if meaning]
    say(prefix + "  ".join([f"[1-{numbers[-1]}] choose", *words] if numbers else words) + " ", "bold", True, end="")
    try:
        while (key := typer.getchar().lower()) not in keys:
            pass
    except (EOFError, KeyboardInterrupt):
        key = "q"
    say(key, aside=True)
    return key


def _line(prompt: str) -> str:
    try:
        return str(typer.prompt(prompt, default="", show_default=False, err=True)).strip()
    except typer.Abort:  # Ctrl-C drops the line. Leaving here would strand the decisions already made.
        say(aside=True)
        return ""
