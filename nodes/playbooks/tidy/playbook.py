"""Look the library over, then propose the surest improvements. Nothing is done unasked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ledger.ledger import Ledger
from librarian.tidy import Suggestion
from nodes.planner import Calls, Ending
from nodes.playbooks.folders import usable_folder, usable_library
from nodes.playbooks.playbook import JobReport, Playbook, Setup, survey_failed
from nodes.playbooks.tidy.folders import known_libraries
from nodes.playbooks.tidy.report import TidyReport
from provider.messages import Json
from state.actions import Action, ActionStatus, Call
from state.config.settings import Settings
from state.i18n import msg
from state.runs import Job
from tools.gate import Proposal
from tools.notes.changes.fetching import FetchLinks
from tools.notes.tidy.changes import AddSummaries, AddTags, JoinTopics, MergeGroup, MoveNotes, RenameTag, WriteIndex
from tools.notes.tidy.linking import LinkNotes, LinkNotesArgs
from tools.notes.tidy.survey import SERIES, TidyLibrary, TidyOptions, TidySurvey, kind_of, series_of

PLAN = (msg("Look the library over"), msg("Propose the surest improvements"))
_TOOLS = {
    "duplicates": MergeGroup.name,
    "misfiled": MoveNotes.name,
    "split": MoveNotes.name,
    "join": JoinTopics.name,
    "overlap": JoinTopics.name,
    "links": LinkNotes.name,
    "tags": RenameTag.name,
    "spans": AddTags.name,
    "summaries": AddSummaries.name,
    "source": FetchLinks.name,
    "index": WriteIndex.name,
}


class TidyJobOptions(TidyOptions):
    """The options of a tidy job."""

    link: LinkNotesArgs | None = None  # Add these links, and look for nothing.


class Tidy(Playbook):
    """Proposes merges, moves, tags and summaries for the notes that are already in a library."""

    options = TidyJobOptions

    @classmethod
    def check(cls, settings: Settings, job: Job) -> None:
        usable_folder("library", job.library or settings.config.notes.library)

    @classmethod
    def set_up(cls, settings: Settings, ledger: Ledger, job: Job, run_id: str) -> Setup:
        library = usable_library(job.library or settings.config.notes.library)
        inbox = job.inbox or known_libraries(settings, ledger).get(library)
        inbox = usable_folder("inbox", inbox) if inbox and (job.inbox or inbox.is_dir()) else None
        options = job.options_as(TidyJobOptions)
        path = library / (options.link.note if options.link else options.folder)
        return Setup(msg("Tidy {path}", path=path), inbox, library)

    def next_turn(self) -> Calls | Ending:
        if self._link:
            return self._linking(self._link)
        survey, later = self._latest_survey()
        if survey is None:
            options = self.run.job.options_as(TidyOptions).model_dump() if self.run.job else {}
            return Calls([Proposal([Call(tool=TidyLibrary.name, args=options)])], PLAN)
        if survey.status != ActionStatus.DONE:
            return survey_failed(survey)
        proposals = _proposals(survey, later)
        return Calls(proposals, PLAN) if proposals else Ending()

    def report(self, actions: Sequence[Action]) -> JobReport | None:
        if not self.run.job:
            return None  # The model gives the answer.
        tidied = TidyReport(self.ledger, self.run)
        lists: dict[str, list[Any]] = {"proposals": tidied.proposals, "weak_summaries": tidied.weak_summaries}
        return JobReport(tidied.sentence(), lists, tidied.still_waiting)

    def follow_up(self) -> list[Proposal]:
        survey, later = self._latest_survey()
        return _proposals(survey, later) if survey else []

    def tool_result(self) -> Json:
        return {"status": "ok", "data": TidyReport(self.ledger, self.run).sentence()}

    @property
    def _link(self) -> LinkNotesArgs | None:
        return self.run.job.options_as(TidyJobOptions).link if self.run.job else None

    def _linking(self, link: LinkNotesArgs) -> Calls | Ending:
        if not (tried := self.ledger.actions.of_run(self.run.id)):
            call = Call(tool=LinkNotes.name, args=link.model_dump())
            return Calls([Proposal([call], series=f"{SERIES}links")], [msg("Add the links")])
        if tried[-1].status in (ActionStatus.DENIED, ActionStatus.FAILED):
            return replace(survey_failed(tried[-1]), reason="not_linked")
        return Ending()

    def _latest_survey(self) -> tuple[Action | None, list[Action]]:
        """With the actions of the steps after it."""
        actions = self.ledger.actions.of_run(self.run.id)
        survey = next((action for action in reversed(actions) if action.call.tool == TidyLibrary.name), None)
        return survey, [action for action in actions if survey and action.step > survey.step]


def _proposals(survey: Action, later: list[Action]) -> list[Proposal]:
    if survey.status != ActionStatus.DONE or survey.result is None or any(map(kind_of, later)):
        return []
    return list(map(_proposal, TidySurvey.model_validate(survey.result.data).suggestions))


def _proposal(suggestion: Suggestion) -> Proposal:
    return Proposal(
        [Call(tool=_TOOLS[suggestion.kind], args=suggestion.args)], suggestion.reason, series_of(suggestion)
    )
