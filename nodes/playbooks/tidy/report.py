"""The tidy report, from the ledger's receipts."""

from collections import Counter

from ledger.ledger import Ledger
from librarian.wording import as_sentence, comma_list
from state.actions import Action
from state.actions import ActionStatus as Status
from state.i18n import join, msg, plural
from state.report import ListedProposal, WeakSummary
from state.runs import Run
from state.status_names import status_name
from tools.notes.tidy.survey import TidyLibrary, TidySurvey, kind_of

_MOST_NAMED = 10


class TidyReport:
    """What a run proposed for the library, what became of it, and a few lines that say so."""

    def __init__(self, ledger: Ledger, run: Run) -> None:
        actions = ledger.actions.of_run(run.id)
        results = [each.result for each in actions if each.call.tool == TidyLibrary.name and each.status == Status.DONE]
        self._looked = results[-1].summary if results and results[-1] else ""
        found = results[-1].data if results and results[-1] else None
        self._review = TidySurvey.model_validate(found or {})  # Pruning in version 0.1.0 dropped the data.
        earlier = ledger.actions.followed(ledger.actions.by_id(self._review.held).values()).values()
        self.still_waiting = [action for action in earlier if action.status == Status.WAITING]
        renewed = {action.replaces for action in actions}
        own = [action for action in actions if kind_of(action) and action.id not in renewed]
        self.proposals = list(map(_told, own + self.still_waiting))
        self.weak_summaries = self._review.weak

    def sentence(self) -> str:
        if not self._looked:
            return ""
        counts = Counter(each.status for each in self.proposals)
        tally = comma_list(
            msg("{count} {status}", count=count, status=status_name(status)) for status, count in counts.most_common()
        )
        found = plural("1 proposal: {tally}.", "{count:,} proposals: {tally}.", len(self.proposals), tally=tally)
        lines = [join(" ", [as_sentence(self._looked), found if counts else msg("There is nothing to propose.")])]
        if more := self._review.more:
            lines.append(msg("Less sure: {count:,} more. Decide these and tidy again, or raise --limit.", count=more))
        lines += [
            msg("{action} was not done: {reason}", action=each.id, reason=each.reason)
            for each in self.proposals
            if each.status in (Status.DENIED, Status.FAILED, Status.SUPERSEDED)
        ]
        if weak := self.weak_summaries:
            lines.append(msg("Weak summaries ({count:,}):", count=len(weak)))
            lines += ["  " + _weakness(each) for each in weak[:_MOST_NAMED]]
            lines += ["  " + msg("… and more, which --json lists")] if len(weak) > _MOST_NAMED else []
        return join("\n", lines)


def _weakness(weak: WeakSummary) -> str:
    if weak.source:
        return msg("{note}: {why} (from {source})", note=weak.note, why=weak.why, source=weak.source)
    return msg("{note}: {why}", note=weak.note, why=weak.why)


def _told(action: Action) -> ListedProposal:
    closed = action.remark if action.status in (Status.SUPERSEDED, Status.DENIED) else ""
    reason = action.result.summary if action.result else closed or action.why
    return ListedProposal.model_validate(
        {"id": action.id, "kind": kind_of(action), "status": action.status, "reason": reason}
    )
