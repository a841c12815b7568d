"""Puts a file or a text into the inbox, whole, and never over another file."""

import secrets
from pathlib import Path

from ledger.ledger import Ledger
from ledger.tables.contents import storable
from librarian.files import durable
from librarian.files.disk import as_native
from librarian.files.names import FolderListings, cut, portable
from librarian.note import parse_note, stem_and_suffix
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.runs import Event, Person

UNTITLED = "Untitled"  # Organising names such a note from its text.
LONGEST_NAME = 80


def add_text(ledger: Ledger, person: Person, inbox: Path, text: str) -> str:
    if not text.strip():
        raise UsageError(msg("The text is empty."))
    data = (storable(text).rstrip("\n") + "\n").encode()
    title = parse_note(f"{UNTITLED}.md", data).title
    return add_file(ledger, person, inbox, f"{cut(title, LONGEST_NAME).replace('/', ' ')}.md", data)


def add_file(ledger: Ledger, person: Person, inbox: Path, name: str, data: bytes) -> str:
    """Returns the name that it got: one that every system takes, that is not hidden, and that was free."""
    stem, suffix = stem_and_suffix(name.replace("\\", "/").rpartition("/")[2].lstrip(". "))
    wanted = portable(stem.strip() or UNTITLED, suffix if suffix[1:].isalnum() and len(suffix) < 20 else "")
    draft = inbox / f".{secrets.token_hex(8)}.tmp"
    try:
        with ledger.locks.hold("inbox", str(inbox)):
            draft.write_bytes(data)
            free = FolderListings().claim(inbox, wanted, name)
            durable.rename(draft, inbox / as_native(free))
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise DeskhandError(msg("Cannot add {name} to the inbox: {cause}.", name=name, cause=error.strerror)) from error
    ledger.events.add(Event(kind="admin", name="add_to_inbox", user=person.name, text=free))
    return free
