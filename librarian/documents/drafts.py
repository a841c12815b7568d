"""A parser's output for a document, before it has a place in the library."""

import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from librarian.files.disk import digest_of
from librarian.note import MAX_NOTE_BYTES
from librarian.text.front_matter import FrontMatter
from librarian.wording import ClauseError
from state.atomic_write import atomic_write
from state.errors import DeskhandError
from state.i18n import LocalizableStr, msg

ATTACHED = "attachment:"
_ATTACHED = re.compile(rf"(?<=\]\(){ATTACHED}([0-9a-f]{{64}})(?=[ )])")
# Leaves room for the front matter and the links that filing adds.
MAX_TEXT_BYTES = MAX_NOTE_BYTES - 100_000
TOO_LONG = msg("its text is past the limit of {size:g} MB for one note", size=MAX_TEXT_BYTES / 10**6)
NO_TEXT = msg("it has no text")
UNREADABLE_WRITING = msg("its writing cannot be made out. OCR reads print in English and Chinese")


class Draft(BaseModel):
    """One note that was read from a document, with its attachments."""

    body: str = ""
    """Markdown. It has no relative links, and names each attachment by ATTACHED and its hash."""
    title: str = ""
    properties: dict[str, str | list[str]] = {}
    files: dict[str, str] = {}
    """The file name for each attachment's hash."""
    links: dict[str, str] = {}
    """For each address in the body that stands for another note of the same export, that note's hash."""
    members: dict[str, str] = {}
    """For an archive, the hash of the file at each path."""
    digest: str = ""
    """The hash of the document, or for one note of an export, of that note."""
    text_digest: str = ""
    """For a note of an export, its hash without its attributes. Version 0.1.0 took its fingerprint from this."""
    modified: float | None = None

    def text(self, addresses: Mapping[str, str], properties: Mapping[str, str | list[str]]) -> str:
        """The whole note, given the address of each attachment and of each linked note by its hash."""
        body = _ATTACHED.sub(lambda found: addresses.get(found[1], found[0]), self.body)
        for address, digest in self.links.items():
            body = body.replace(f"]({address})", f"]({addresses.get(digest, address)})")
        return f"{FrontMatter().with_added({**self.properties, **properties}, chr(10))}{body}\n"


class Conversion(BaseModel):
    """The drafts that a document gave, or why it could not be read."""

    drafts: list[Draft] = []
    failure: LocalizableStr | None = None
    """Why there are none, as the end of a sentence."""
    few_words: str = ""
    """What OCR read in a file that has too little text for a note."""
    retry_unless_modified_at: float | None = None
    """A time-out or a crash may be the machine's fault, so it holds only until the file is saved again."""


class BlobStore:
    """A folder of files, each named by its hash."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, data: bytes, name: str | None = None) -> Path:
        path = self.folder / (name or digest_of(data))
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic_write(path, sync=False) as file:
                file.write(data)
        except OSError as error:
            raise CacheError(
                msg("Cannot write to the cache {folder}: {reason}", folder=self.folder, reason=error.strerror)
            ) from error
        return path

    def attach(self, draft: Draft, name: str, data: bytes) -> str:
        """The address by which the draft's body links to it."""
        digest = self.put(data).name
        draft.files.setdefault(digest, name)
        return ATTACHED + digest


class NoTextError(DeskhandError):
    """The file is sound but has nothing to read, so it can be filed as it is."""

    def __init__(self, few_words: str = "") -> None:
        super().__init__(NO_TEXT)
        self.few_words = few_words


class CacheError(ClauseError):
    """The cache cannot be written. That is no fault of the document's, so it is not recorded as its failure."""
