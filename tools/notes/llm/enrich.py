"""Adds the model's summaries, topics and drafts to a survey, where the user has agreed to that."""

from librarian.note import Note
from librarian.survey import Finding
from state.model import ModelSettings
from tools.notes.consent import host_of, may_send
from tools.notes.findings import Offer, Survey
from tools.notes.llm.batches import Batches
from tools.notes.llm.drafts import DraftTask
from tools.notes.llm.labels import LabelTask
from tools.notes.workspace import Workspace


def enrich(workspace: Workspace, model: ModelSettings, survey: Survey) -> None:
    """Adds to `survey`: what the model said, or the question that must be put first."""
    host = host_of(model)
    agreed = may_send(workspace.context, host)
    if agreed is False:
        return
    notes = _to_be_judged(workspace, survey)
    batches = Batches(workspace.context, model, len(survey.findings))
    labelling, drafting = LabelTask(workspace, notes), DraftTask(workspace, notes)
    if agreed is None:
        (labelled, first), (drafted, second) = batches.estimate(labelling), batches.estimate(drafting)
        partners = {str(finding.other) for _, finding in notes if finding.note in drafted}
        if sent := labelled | drafted | partners:
            survey.offer = Offer(host=host, model=model.model, notes=len(sent), tokens=first + second)
        return
    batches.ask(labelling)
    batches.ask(drafting)
    survey.drafts, survey.failure, survey.unanswered = drafting.arguments, batches.failure, len(batches.unanswered)


def _to_be_judged(workspace: Workspace, survey: Survey) -> list[tuple[Note, Finding]]:
    notes, withheld = {note.name: note for note in workspace.collection.inbox_notes}, set(survey.withheld or ())
    open_ones = (each for each in survey.findings if each.kind in ("new", "match"))
    return [(notes[each.note], each) for each in open_ones if withheld.isdisjoint({each.note, each.other})]
