"""Look the library over, then propose the surest improvements. Nothing is done unasked."""

from ledger.ledger import Ledger
from librarian.tidy import Suggestion
from nodes.planner import Calls, Ending, Planner
from state.actions import ActionStatus, Call
from state.runs import TIDY, Run, RunStatus, TidyOptions
from tools.gate import Proposal
from tools.notes.changes.fetching import FetchLinks
from tools.notes.tidy.changes import AddSummaries, AddTags, JoinTopics, MergeGroup, MoveNotes, RenameTag, WriteIndex
from tools.notes.tidy.survey import TidySurvey, kind_of, series_of

PLAN = ("Look the library over", "Propose the surest improvements")
_TOOLS = {
    "duplicates": MergeGroup.name,
    "misfiled": MoveNotes.name,
    "split": MoveNotes.name,
    "join": JoinTopics.name,
    "tags": RenameTag.name,
    "spans": AddTags.name,
    "summaries": AddSummaries.name,
    "source": FetchLinks.name,
    "index": WriteIndex.name,
}


class Tidy(Planner):
    def __init__(self, ledger: Ledger, run: Run) -> None:
        self._run = run
        self._actions = ledger.actions.of_run(run.id)
        self._surveys = [action for action in self._actions if action.call.tool == TIDY]

    def next_turn(self) -> Calls | Ending:
        if not self._surveys:
            options = self._run.job.model_dump(include=set(TidyOptions.model_fields)) if self._run.job else {}
            return Calls([Proposal([Call(tool=TIDY, args=options)])], PLAN)
        if (survey := self._surveys[-1]).status != ActionStatus.DONE:
            cause = survey.result.summary if survey.result else survey.remark or survey.why
            return Ending(RunStatus.FAILED, "survey_failed", cause)
        proposals = self.follow_up()
        return Calls(proposals, PLAN) if proposals else Ending()

    def follow_up(self) -> list[Proposal]:
        """What follows from the latest survey, whichever planner asked for it."""
        survey = self._surveys[-1] if self._surveys else None
        if survey is None or survey.status != ActionStatus.DONE or survey.result is None:
            return []
        if any(kind_of(action) and action.step > survey.step for action in self._actions):
            return []
        return list(map(_proposal, TidySurvey.model_validate(survey.result.data).suggestions))


def _proposal(suggestion: Suggestion) -> Proposal:
    return Proposal(
        [Call(tool=_TOOLS[suggestion.kind], args=suggestion.args)], suggestion.reason, series_of(suggestion)
    )
