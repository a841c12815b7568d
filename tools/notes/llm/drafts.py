"""Asks the model for merged drafts, for the pairs in which the plain merge would leave a conflict marked."""

from collections.abc import Sequence

from pydantic import BaseModel

from librarian.documents import is_document
from librarian.duplicates.check_merge import fault_in
from librarian.duplicates.clippings import without_site_lines
from librarian.duplicates.merging import merge
from librarian.note import Note
from librarian.survey.finding import Finding
from provider.messages import Json, compact_json, estimate_tokens
from state.config.settings import fingerprint
from state.i18n import msg
from tools.notes.changes.merges import drafted_from, refusal_of_draft
from tools.notes.llm.batches import Entry, Question, Task, instructions
from tools.notes.workspace import Workspace

REPLY_GROWTH = 1.3  # A draft is a little longer than the longer version.


class Draft(Entry):  # noqa: D101
    # One merged text. A docstring would be sent to the model, in the schema.
    text: str


class Drafts(BaseModel):  # noqa: D101
    # The reply to one batch. A docstring would be sent to the model, in the schema.
    entries: list[Draft]


class DraftTask(Task):
    """The task of drafting merged notes."""

    title = msg("Drafting merges")
    schema = Drafts

    def __init__(
        self, workspace: Workspace, notes: Sequence[tuple[Note, Finding]], arguments: dict[str, dict[str, str]]
    ) -> None:
        """`arguments` is given, for each note with a sound draft, what its call of merge_notes gains."""
        self.instructions = instructions("drafts")
        self._arguments = arguments
        self._pairs: dict[str, tuple[Note, Note, Finding]] = {}
        others = {finding.other for _, finding in notes}
        known = {card.name: card.note for card in workspace.collection.cards if card.name in others}
        known |= {note.name: note for note in workspace.collection.inbox_notes}
        for note, finding in notes:
            has_document = is_document(finding.note) or is_document(finding.other or "")
            if finding.kind == "match" and not (finding.boilerplate_only or finding.keep_both or has_document):
                base = known[str(finding.other)]
                if base and merge(base, note).conflicts:
                    self._pairs[note.name] = base, note, finding

    def questions(self, room: int) -> list[Question]:
        questions = []
        for name, (base, note, _) in self._pairs.items():
            sides = sorted([base, without_site_lines(note, base)], key=lambda side: side.modified)
            older, newer = (side.body for side in sides)
            reply = int(REPLY_GROWTH * max(estimate_tokens(compact_json(text)) for text in (older, newer)))
            identity = fingerprint(self.instructions, older, newer)
            questions.append(Question(name, identity, {"older": older, "newer": newer}, reply, (base.name,)))
        return sorted(questions, key=lambda question: question.reply_tokens)  # The calls may not last for all.

    def message(self, entries: list[Json], room: int) -> Json:
        return {"pairs": entries}

    def take(self, note: str, answer: str) -> None:
        (base, other, finding), text = self._pairs[note], Draft.model_validate_json(answer).text
        if fault := fault_in(text, base, other):
            finding.reason += " " + refusal_of_draft(fault)
        else:
            self._arguments[note] = {"draft": text, "drafted_from": drafted_from(base, other)}
