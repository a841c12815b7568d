"""The tool that joins two notes, line by line or as a model drafted it."""

from dataclasses import replace

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from librarian.documents import is_document
from librarian.documents.plans import plan_document_merge
from librarian.duplicates.check_merge import draft_preview, fault_in, merge_as
from librarian.duplicates.merging import MergedText, merge
from librarian.filing.moves import plan_merge
from librarian.note import Note
from state.config.settings import fingerprint
from state.i18n import join, msg
from tools.contract import Prepared
from tools.notes.changes.note_move import NoteArgs, NoteMove, cautioned, marked_private

DRAFTED = msg("A model wrote the merged text, so read it first.")


def drafted_from(base: Note, note: Note) -> str:
    """Of the text only, since filing one of the two adds to its front matter."""
    return fingerprint(base.body, note.body)


def refusal_of_draft(fault: str) -> str:
    return msg("The model's draft was refused, since {fault}.", fault=fault)


class MergeNotesArgs(NoteArgs):
    """The arguments of `merge_notes`."""

    naming_notes = ("note", "into")
    into: str = Field(description=msg("the note that stays"))
    draft: str | None = Field(default=None, description=msg("your merged text, only if you read both"))
    drafted_from: SkipJsonSchema[str | None] = None


class MergeNotes(NoteMove[MergeNotesArgs]):
    """The tool that merges one note into another."""

    name = "merge_notes"
    description = "Merge one note into another."
    args = MergeNotesArgs

    def prepare(self, args: MergeNotesArgs) -> Prepared:
        note, base = self._read(args.note), self._read(args.into)
        exposes = self._workspace.privacy.hides(note) and not self._workspace.privacy.hides(base)
        fault, merged = self._fault(args, base, note), MergedText("", 0)

        def combine(ours: Note, theirs: Note) -> MergedText:
            nonlocal fault, merged
            if args.draft and (ours.body, theirs.body) != (base.body, note.body):
                fault = fault or msg("the merge must rewrite a link")
            merged = merge_as(args.draft, ours, theirs) if args.draft and not fault else merge(ours, theirs)
            if exposes:
                merged = replace(merged, text=marked_private(merged.text, base))
            return merged

        plan = plan_document_merge if is_document(args.note) else plan_merge
        move = plan(self._workspace.collection, args.note, args.into, combine)
        label = msg("Merge into {into}", into=args.into)
        summary = msg("Merged {note} into {into}", note=args.note, into=args.into)
        if args.draft and not fault:
            preview = join("\n", [draft_preview(args.draft, base, note), *move.side_effects])
            move = cautioned(replace(move, preview=preview), DRAFTED)
            label = msg("Merge into {into} as drafted", into=args.into)
        elif fault:
            move = replace(move, preview=join("\n", [refusal_of_draft(fault), move.preview]))
            summary = msg(
                "Merged {note} into {into}, line by line: the draft was refused", note=args.note, into=args.into
            )
        if merged.conflicts:
            summary = msg(
                "{merged}, with conflicts marked for the user to settle: {count}",
                merged=summary,
                count=merged.conflicts,
            )
        if exposes:
            notice = msg("{note} is private, so {into} is to be too.", note=args.note, into=args.into)
            move = replace(move, preview=join("\n", [notice, move.preview]))
            move = self._checked_for_privacy(move, note, merged.text)
        return self._prepared(move, label, summary, note, base)

    def _fault(self, args: MergeNotesArgs, base: Note, note: Note) -> str | None:
        if not args.draft:
            return None
        if is_document(note.name):
            return msg("a document is merged line by line, with the link to its original")
        if args.drafted_from not in (None, drafted_from(base, note)):
            return msg("one of the notes has changed")
        return fault_in(args.draft, base, note)
