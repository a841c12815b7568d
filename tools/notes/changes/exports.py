"""Turns an Evernote or Notion export into inbox notes."""

from dataclasses import replace
from functools import cached_property

from librarian.documents import ARCHIVE, is_export, suffix_of
from librarian.wording import counted_files, counted_notes
from state.i18n import msg
from tools.contract import Prepared
from tools.notes.changes.note_move import NoteArgs, NoteMove

ARRIVALS = "arrivals"
"""The key, in a result, for the notes that the call put in the inbox."""


class UnpackExport(NoteMove[NoteArgs]):
    """The tool that turns an export into inbox notes."""

    name = "unpack_export"
    description = "Turn an Evernote or Notion export in the inbox into notes."
    args = NoteArgs

    @cached_property
    def offered(self) -> bool:  # type: ignore[override]
        return any(map(is_export, self._workspace.file_names(library=False)))

    def prepare(self, args: NoteArgs) -> Prepared:
        from librarian.documents.archives import plan_unzipping
        from librarian.documents.plans import plan_unpacking

        note = self._read(args.note)
        is_archive = is_export(args.note) and suffix_of(args.note) == ARCHIVE
        move, names = (plan_unzipping if is_archive else plan_unpacking)(self._workspace.collection, args.note)
        contents = (counted_files if is_archive else counted_notes)(len(names))
        summary = msg("Unpacked {note} into {contents}", note=args.note, contents=contents)
        prepared = self._prepared(
            move, msg("Unpack"), summary if names else msg("Set {note} aside", note=args.note), note
        )
        return replace(prepared, change=prepared.change | {ARRIVALS: names})
