"""The console's API for the inbox: what is in it, and adding files or text."""

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form
from deskhand.services.inbox import add_file, add_text
from librarian.files.disk import as_path
from librarian.files.unfinished import version_of
from librarian.note import INBOX
from nodes.playbooks.folders import usable_folder
from state.report import moment
from state.runs import NOTES_DESK, Person
from tools.policy.desk_access import check_may_use

MOST_LISTED = 200
LARGEST_FILE = 200_000_000


class NewFile(Form):
    """The query that names a file, whose bytes are the body."""

    name: str = Field(min_length=1, max_length=1000)


class NewText(Form):
    """The body that carries pasted text."""

    text: str


def listing(console: Console, call: ApiCall) -> object:
    collection = console.library.collection(call.person)
    versions = {name: version_of(as_path(collection.location(name))) for name in collection.inbox_files}
    present = sorted(((each.modified_ns / 1e9, name) for name, each in versions.items() if each), reverse=True)
    files = [{"name": name.removeprefix(INBOX), "at": moment(max(at, 0))} for at, name in present[:MOST_LISTED]]
    return {"files": files, "count": len(present), "watching": console.watching.status()}


def largest_file(console: Console, person: Person) -> int:
    """Someone who may not add one is refused before their bytes are read."""
    check_may_use(console.service.settings.config, person, NOTES_DESK, None, None)
    return LARGEST_FILE


def upload(console: Console, call: ApiCall) -> object:
    inbox = usable_folder("inbox", console.library.collection(call.person).inbox)
    return {"name": add_file(console.ledger, call.person, inbox, call.query(NewFile).name, call.content)}


def paste(console: Console, call: ApiCall) -> object:
    inbox = usable_folder("inbox", console.library.collection(call.person).inbox)
    return {"name": add_text(console.ledger, call.person, inbox, call.body(NewText).text)}
