"""Survey the inbox, move what is certain, then propose the rest."""

from collections.abc import Sequence
from pathlib import Path

from ledger.ledger import Ledger
from librarian.subfolders import Mode
from nodes.planner import Calls, Ending
from nodes.playbooks.folders import job_folders
from nodes.playbooks.organize import proposals
from nodes.playbooks.organize.consent import answer_to, question_about
from nodes.playbooks.organize.memories import memories_of_run
from nodes.playbooks.organize.phase import Phase, phase_of
from nodes.playbooks.organize.report import OrganizeReport
from nodes.playbooks.organize.tool_result import organised
from nodes.playbooks.organize.worklist import Worklist
from nodes.playbooks.playbook import JobReport, Playbook, Setup, survey_failed
from provider.messages import Json
from state.actions import Action, ActionStatus
from state.config.settings import Settings
from state.i18n import msg
from state.memories import Memory
from state.runs import Job
from tools.contract import Args, Context
from tools.gate import Proposal
from tools.notes.consent import record_consent

PLAN = (
    msg("Compare the inbox with the library"),
    msg("File the notes that are sure"),
    msg("Set copies aside and ask about the rest"),
)


class OrganizeOptions(Args):
    """The options of an organise job."""

    only: list[str] = []  # Inbox files or patterns. Empty means all.
    confirm: bool = False  # Show the plan and ask once before anything moves.
    ask_again: bool = False  # Also about the notes whose proposals were rejected.
    subfolders: Mode | None = None  # In place of the config's.


class Organize(Playbook):
    """Files an inbox's notes into a library, sets copies aside, and asks about merges and unsure topics."""

    options = OrganizeOptions

    @classmethod
    def check(cls, settings: Settings, job: Job) -> None:
        job_folders(settings, job)

    @classmethod
    def set_up(cls, settings: Settings, ledger: Ledger, job: Job, run_id: str) -> Setup:
        return cls.setup_for(*job_folders(settings, job))

    @staticmethod
    def setup_for(inbox: Path, library: Path) -> Setup:
        return Setup(msg("Organise {inbox} into {library}", inbox=inbox, library=library), inbox, library)

    def next_turn(self) -> Calls | Ending:
        work = Worklist(self.ledger, self.run)
        if proposed := self._proposals(work):
            return Calls(proposed, PLAN)
        survey = work.survey_after_consent or work.surveys[0]
        if survey.status != ActionStatus.DONE:
            return survey_failed(survey)
        if self._phase(work) == Phase.UNCONFIRMED:
            return Ending(reason="declined", answer=msg("The plan was not accepted, so nothing was changed."))
        return Ending()

    def can_go_on(self) -> bool:
        return bool(self._proposals(Worklist(self.ledger, self.run)))

    def report(self, actions: Sequence[Action]) -> JobReport:
        items = OrganizeReport(self.ledger, self.run, actions)
        return JobReport(items.sentence(), {"items": items.all}, items.still_waiting)

    def follow_up(self) -> list[Proposal]:
        work = Worklist(self.ledger, self.run)
        return self._proposals(work) if work.surveys else []

    def tool_result(self) -> Json:
        return organised(self.ledger, self.run)

    def memories(self, settings: Settings, actions: Sequence[Action]) -> list[Memory]:
        return memories_of_run(Context(self.run, settings, self.ledger), actions) if self.run.library else []

    def consent_actions(self) -> list[Action]:
        work = Worklist(self.ledger, self.run)
        return [work.consent, *work.surveys[1:2]] if work.consent else []

    @property
    def _options(self) -> OrganizeOptions:
        return self.run.job.options_as(OrganizeOptions) if self.run.job else OrganizeOptions()

    def _phase(self, work: Worklist) -> Phase:
        return phase_of(work, self.run.dry_run, self._options.confirm)

    def _proposals(self, work: Worklist) -> list[Proposal]:
        match self._phase(work):
            case Phase.SURVEY:
                only = self._options.only
                return [proposals.survey({"only": only} if only else {})]
            case Phase.ASK_CONSENT:
                assert work.offer
                return [Proposal([question_about(work.offer)])]
            case Phase.SURVEY_AGAIN:
                self._save_consent(work)
                return [proposals.survey(work.surveys[-1].call.args)]
            case Phase.ASK_CONFIRMATION:
                return [proposals.confirmation(work)]
            case Phase.FILE:
                return proposals.next_batch(work)
            case Phase.AWAIT_CONSENT | Phase.UNCONFIRMED:
                return []

    def _save_consent(self, work: Worklist) -> None:
        if work.offer and work.consent and (agreed := answer_to(work.consent)) is not None:
            record_consent(self.ledger, self.run, work.offer.host, agreed)
