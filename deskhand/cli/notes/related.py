"""`deskhand notes related` and `deskhand notes link`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.notes.organize import Library
from deskhand.cli.notes.search import Limit, say_what_is_lacking
from deskhand.cli.output.terminal import print_json, print_table, say, shorten
from deskhand.cli.session import AsJson, DryRun, Session
from state.errors import UsageError
from state.i18n import join, msg

if TYPE_CHECKING:
    from librarian.collection import Collection
    from librarian.note import Note

NoteName = Annotated[str, typer.Argument(metavar="NOTE", help="A note's path, name or title.")]


def related(note: NoteName, library: Library = None, limit: Limit = 10, as_json: AsJson = False) -> None:
    """List the notes that are most like a note of the library or the inbox, by wording and by meaning."""
    from librarian.searching import NoteSearch
    from tools.notes.search import related_notes

    session = Session(as_json)
    collection = _collection(session, library)
    subject = _note_called(note, collection)
    search = NoteSearch(session.settings, session.service.ledger.locks, collection.library, collection.library_notes)
    found = related_notes(session.settings, search, collection, subject, limit)
    if as_json:
        print_json(found)
    elif found:
        rows = ([each.id, msg("yes") if each.linked else "", shorten(each.preview, 300)] for each in found)
        print_table([msg("Note"), msg("Linked"), msg("Preview")], rows)
        if not subject.in_inbox and not all(each.linked for each in found):
            say(msg("To link it to one: deskhand notes link NOTE OTHER"), "dim", aside=True)
    else:
        say(msg("No note is like {name}.", name=subject.name))
    say_what_is_lacking(session, search.index, search.index.failure)


def link(
    note: NoteName,
    others: Annotated[list[str], typer.Argument(metavar="OTHER...", help="The notes that it is to link to.")],
    library: Library = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Add a line to a note that links it to others. It can be undone."""
    session = Session(as_json)
    collection = _collection(session, library)
    name, *targets = (_note_called(each, collection).name for each in (note, *others))
    links = {"note": name, "to": targets}
    session.drive(lambda: [session.agent.job("tidy", library=collection.library, link=links, dry_run=dry_run)])


def _collection(session: Session, library: Path | None) -> "Collection":
    from nodes.playbooks.folders import usable_folder
    from tools.notes.search import collection_at

    return collection_at(
        session.settings, usable_folder(msg("library"), library or session.settings.config.notes.library)
    )


def _note_called(given: str, collection: "Collection") -> "Note":
    from librarian.files.disk import as_text
    from tools.notes.names import near_matches, notes_called

    notes = collection.library_notes + collection.inbox_text_notes
    called = notes_called(given, notes)
    if len(called) != 1 and (name := collection.name_at(as_text(Path(given).expanduser().resolve().as_posix()))):
        called = [note for note in notes if note.name == name] or called
    if len(called) == 1:
        return called[0]
    cause = (
        msg("{count} notes are called {given}.", count=len(called), given=given)
        if called
        else msg("The library has no note {given}.", given=given)
    )
    close = join(msg(" or "), near_matches(given, notes))
    raise UsageError(join(" ", [cause, close and msg("Did you mean {names}?", names=close)]))
