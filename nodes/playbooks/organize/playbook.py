"""Survey the inbox, move what is certain, then propose the rest."""

from collections import defaultdict
from functools import cached_property

from ledger.ledger import Ledger
from librarian.documents import is_document
from librarian.note import INBOX
from librarian.survey import Finding
from librarian.text.tags import tag_for
from nodes.planner import Calls, Ending, Planner
from nodes.playbooks.organize.consent import answer_to, question_about
from nodes.playbooks.organize.imports import opening_call
from nodes.playbooks.organize.worklist import Task, Worklist
from state.actions import OPEN, ActionStatus, Call
from state.runs import Run, RunStatus
from tools.builtin.ask_user import AskUser
from tools.gate import Proposal
from tools.notes.changes.merges import MergeNotes
from tools.notes.changes.moves import FileNote, SetAside
from tools.notes.consent import record_consent
from tools.notes.survey import SERIES, OrganizeInbox

PLAN = ("Compare the inbox with the library", "File the notes that are sure", "Set copies aside and ask about the rest")
CONFIRM = "This library has not been organised before. Go ahead with this plan? It can be undone."


class Organize(Planner):
    def __init__(self, ledger: Ledger, run: Run) -> None:
        self._ledger = ledger
        self._run = run

    @cached_property
    def _work(self) -> Worklist:
        return Worklist(self._ledger, self._run)

    def next_turn(self) -> Calls | Ending:
        if proposals := self.proposals():
            return Calls(proposals, PLAN)
        confirmation, question = self._work.confirmation, self._work.consent
        survey = next(each for each in self._work.surveys if not question or each.step > question.step)
        if survey.status != ActionStatus.DONE:
            cause = survey.result.summary if survey.result else survey.remark or survey.why
            return Ending(RunStatus.FAILED, "survey_failed", cause)
        if confirmation and confirmation.status != ActionStatus.DONE:
            return Ending(reason="declined", answer="The plan was not accepted, so nothing was changed.")
        return Ending()

    def can_go_on(self) -> bool:
        return bool(self.proposals())

    def follow_up(self) -> list[Proposal]:
        """What follows from a survey that another planner asked for."""
        return self.proposals() if self._work.surveys else []

    def proposals(self) -> list[Proposal]:
        work = self._work
        if not work.surveys:
            only = {"only": self._run.job.only} if self._run.job and self._run.job.only else {}
            return [Proposal([Call(tool=OrganizeInbox.name, args=only)])]
        if (first := self._about_the_model()) is not None:
            return first
        tasks = work.unplanned()
        if work.confirmation and work.confirmation.status != ActionStatus.DONE:
            return []
        if tasks and self._run.job and self._run.job.confirm and not work.confirmation and not self._run.dry_run:
            question = {"question": CONFIRM, "details": _describe(tasks), "yes_or_no": True}
            return [Proposal([Call(tool=AskUser.name, args=question)])]
        if outdated := work.outdated():
            return [Proposal([Call(tool=OrganizeInbox.name, args={"only": outdated})])]
        # Sure notes go first, so that what refers to one can use its new name.
        if tasks := [task for task in tasks if task.finding.kind == "new" and _is_certain(task)] or tasks:
            return [self._proposal(task) for task in tasks]
        if unseen := work.overtaken() + work.arrived():
            return [Proposal([Call(tool=OrganizeInbox.name, args={"only": unseen})])]
        return []

    def _about_the_model(self) -> list[Proposal] | None:
        """Nothing moves until the question is settled and the inbox has been looked at again. None once it has."""
        work, question = self._work, self._work.consent
        if work.offer is None or self._run.dry_run:
            return None
        if question is None:
            return [Proposal([question_about(work.offer)])]
        if work.surveys[-1].step > question.step:
            return None
        if question.status in OPEN:
            return []
        if (agreed := answer_to(question)) is not None:
            record_consent(self._ledger, self._run, work.offer.host, agreed)
        return [Proposal([Call(tool=OrganizeInbox.name, args=work.surveys[-1].call.args)])]

    def _proposal(self, task: Task) -> Proposal:
        finding = task.finding
        review = "You took back its last move." if task.taken_back else None if _is_certain(task) else finding.reason
        filings = [_filing(finding, topic) for topic in finding.choices]
        if opening := opening_call(finding):
            return Proposal([opening, *(filings[:1] if finding.kind == "links" else [])], review, SERIES)
        if finding.kind == "new":
            return Proposal(filings if review else filings[:1], review, SERIES)
        other = self._work.current_name(str(finding.other))
        aside = Call(tool=SetAside.name, args={"note": finding.note, "copy_of": other})
        if finding.kind == "copy":
            return Proposal([aside], review, SERIES)
        both = filings[0].model_copy(update={"label": "Keep both"})
        if is_document(other):  # It is no note yet, so nothing can be merged into it.
            return Proposal([both, aside], review, SERIES)
        merge = Call(tool=MergeNotes.name, args={"note": finding.note, "into": other})
        if finding.keep_both:
            return Proposal([both, aside, merge], review, SERIES)
        if task.draft:
            drafted = Call(tool=MergeNotes.name, args=merge.args | task.draft)
            return Proposal([drafted, both, aside, merge], review, SERIES)
        first, last = (aside, merge) if finding.boilerplate_only else (merge, aside)
        return Proposal([first, both, last], review, SERIES)


def _is_certain(task: Task) -> bool:
    finding = task.finding
    return not task.taken_back and (finding.kind in ("copy", "export") or (finding.kind == "new" and finding.sure))


def _filing(finding: Finding, topic: str) -> Call:
    others = filter(None, (tag_for(other) for other in finding.spans if other != topic))
    tags = list({tag.lower(): tag for tag in (*others, *finding.tags_under.get(topic, ()))}.values())
    labels = {name: value for name, value in (("summary", finding.summary), ("tags", tags)) if value}
    return Call(tool=FileNote.name, args={"note": finding.note, "topic": topic, **labels})


def _describe(tasks: list[Task]) -> str:
    groups = defaultdict(list)
    for task in tasks:
        if not _is_certain(task):
            heading = "Leave in the inbox and ask you about"
        elif task.finding.kind == "export":
            heading = "Unpack, and organise the notes of"
        elif task.finding.kind == "copy":
            heading = "Set aside as copies"
        else:
            heading = f"File under {task.finding.choices[0]}"
        groups[heading].append(task.finding.note.removeprefix(INBOX))
    return "\n".join(f"{heading} ({len(notes)}): {', '.join(notes)}" for heading, notes in sorted(groups.items()))
