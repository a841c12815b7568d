"""Checks a stored change again for what a person must see first. It may have been planned long ago."""

from librarian.collection import Collection
from librarian.links.merge_safety import objections_to_merging, objections_to_retiring
from librarian.note import has_note_suffix
from librarian.wording import as_clause
from state.errors import DeskhandError
from state.i18n import msg
from tools.notes.changes.note_change import NoteChange


def unseen_objection(collection: Collection, planned: NoteChange) -> str | None:
    """Why the change must be proposed afresh, if it must."""
    shift = planned.shift
    names = {path: name for pair in shift.gone.items() for path in pair if (name := collection.name_at(path))}
    if cause := next(filter(None, map(collection.foreign_cause, names.values())), None):
        return cause
    merged = {old: new for old, new in shift.merged.items() if has_note_suffix(old)}
    for pairs, objections_to in ((shift.retired, objections_to_retiring), (merged, objections_to_merging)):
        for old, new in pairs.items():
            try:
                objections = objections_to(collection, collection.read(names[old]), collection.read(names[new]))
            except DeskhandError as error:
                return as_clause(error)
            if any(objection not in planned.caution for objection in objections):
                return msg("the two notes differ in more than its preview said")
    return None
