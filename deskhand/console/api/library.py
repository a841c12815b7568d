"""The console's API for searching and reading the library."""

from mimetypes import guess_type
from typing import Any

from starlette.responses import Response

from deskhand.console.calls import HEADERS, ApiCall, Console, Form
from deskhand.console.views.actions import ActionViews
from deskhand.console.views.markdown import is_shown_picture
from deskhand.console.views.notes import note_view
from ledger.queries.filings import changes_to
from librarian.collection import Collection
from librarian.files.disk import read_plain_file
from librarian.links.syntax import Link
from librarian.queries.filters import NO_FILTERS, date_of
from state.errors import NotFoundError
from state.i18n import msg
from state.report import moment
from tools.notes.search import related_notes

MOST_RELATED = 6
LARGEST_PICTURE = 30_000_000


class NoteSearchForm(Form):
    """The query of a search of the library."""

    text: str = ""
    folder: str = ""
    tag: str = ""
    since: str = ""
    until: str = ""
    limit: int = 30


class FileName(Form):
    """The query that names a note or a picture."""

    name: str


def search(console: Console, call: ApiCall) -> object:
    wanted = call.query(NoteSearchForm)
    limit = min(max(wanted.limit, 1), 1000)
    given = wanted.model_dump(include={"folder", "tag", "since", "until"}, exclude_defaults=True)
    with console.library.opened(call.person) as library:
        hits = library.search.search(wanted.text, limit + 1, NO_FILTERS.with_values(given.items()))
        found = zip(hits.with_previews()[:limit], hits.notes, strict=False)
        return {
            "notes": [dict(hit) | {"day": date_of(note), "tags": note.tags} for hit, (note, _) in found],
            "more": len(hits.notes) > limit,
            "corrections": hits.corrections,
            "total": len(library.search.notes),
            "folders": library.folders,
            "tags": library.tags,
        }


def note(console: Console, call: ApiCall) -> object:
    with console.library.opened(call.person) as library:
        name, collection = call.query(FileName).name, library.collection
        found = collection.read(name)
        shown = note_view(found, lambda link: _file_for(collection, name, link))
        related = related_notes(console.service.settings, library.search, collection, found, MOST_RELATED)
    return shown | {"related": related, "history": _history(console, call, collection, name)}


def picture(console: Console, call: ApiCall) -> object:
    path = console.library.collection(call.person).path(name := call.query(FileName).name)
    if not is_shown_picture(name):
        raise NotFoundError(msg("{name} is not a picture.", name=name))
    return Response(read_plain_file(str(path), LARGEST_PICTURE)[0], 200, HEADERS, guess_type(name)[0])


def _file_for(collection: Collection, source: str, link: Link) -> str | None:
    files = collection.links.meaning(link, collection.location(source))
    return collection.name_at(min(files)) if files else None


def _history(console: Console, call: ApiCall, collection: Collection, name: str) -> list[dict[str, Any]]:
    views = ActionViews(console, call.person)
    changes = changes_to(console.ledger, collection.library, name, call.user)
    return [views.of(each) | {"at": moment(each.started_at or each.created_at)} for each in changes]
