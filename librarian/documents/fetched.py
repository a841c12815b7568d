"""Turns fetched pages into planned notes."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from librarian.changes.folders import ORIGINALS
from librarian.changes.journal import FileChange
from librarian.collection import Collection
from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.plans import DocumentChangeBuilder, name_beside
from librarian.duplicates.merging import merge
from librarian.note import Note, parse_note
from state.errors import DeskhandError
from state.i18n import msg


@dataclass(frozen=True)
class Download:
    """A fetched file's bytes, suffix and URL."""

    data: bytes
    """In UTF-8, if it is a page."""
    suffix: str
    """Of the kind of document that it is."""
    address: str
    """After redirects."""


Pages = dict[str, tuple[Draft, BlobStore]]


def read_downloads(collection: Collection, downloads: Mapping[str, Download]) -> tuple[Pages, dict[str, str]]:
    """The pages by the address that was asked for, and the cause for each that cannot be read."""
    documents, jobs, pages, causes = collection.documents, {}, {}, {}
    for url, download in downloads.items():
        try:
            jobs[url] = documents.job(documents.keep(download.data, download.suffix), download.address)
        except DeskhandError as cause:
            causes[url] = msg("{url} gave nothing to keep: {cause}.", url=url, cause=cause)
    for (url, job), conversion in zip(jobs.items(), documents.convert(list(jobs.values())), strict=True):
        if conversion.failure:
            causes[url] = msg("{url} gave nothing to keep: {cause}.", url=url, cause=conversion.failure)
        else:
            pages[url] = conversion.drafts[0], BlobStore(job.folder)
    return pages, causes


def plan_arrivals(collection: Collection, links: Note, pages: Pages, is_spent: bool) -> tuple[FileChange, list[str]]:
    """Each page as a new inbox note, and their names. A list that is spent is put away."""
    placing, names = DocumentChangeBuilder(collection, links), []
    for url, (draft, blobs) in pages.items():
        parts = urlsplit(url)
        fallback = posixpath.splitext(unquote(posixpath.basename(parts.path.rstrip("/"))))[0] or parts.netloc
        names.append(name_beside(collection, links.name, draft.title or fallback, url))
        placing.write(names[-1], placing.text(draft, blobs, names[-1], {"source": url}), blobs)
    if is_spent:
        placing.archive(links, ORIGINALS)
    return placing.change(leaves=is_spent), names


def plan_refresh(collection: Collection, note: Note, draft: Draft, blobs: BlobStore) -> FileChange | None:
    """The page merged into the note that came from it. None if it adds nothing."""
    placing = DocumentChangeBuilder(collection, note)
    words = draft.model_copy(update={"properties": {}})
    merged = merge(note, parse_note("the source", placing.text(words, blobs, note.name, {}).encode()))
    if merged.text.split() == (note.front.text + note.body).split():
        return None
    placing.rewrite(note, merged.text, blobs)
    return placing.change(leaves=False)
