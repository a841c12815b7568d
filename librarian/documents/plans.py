"""Plans the filing, merging and unpacking of documents. New bytes wait in the cache, so a yes applies the preview."""

import posixpath
from collections.abc import Callable, Mapping
from itertools import chain, count
from pathlib import Path

from librarian.changes.folders import ORIGINALS, SET_ASIDE
from librarian.changes.journal import Content, Edit, FileChange
from librarian.collection import Collection
from librarian.documents import fingerprint_of, is_export, is_shown_picture
from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.imported import unimported
from librarian.documents.readers.markup import link
from librarian.duplicates.merging import MergedText
from librarian.files.disk import as_text
from librarian.files.names import portable
from librarian.filing.destinations import free_path, topic_folder
from librarian.filing.moves import comparison, conflicts_notice, merge_heading
from librarian.filing.relocation import Move, archive_path, shortened
from librarian.links.resolving import name_key
from librarian.naming.filing_name import filing_name
from librarian.note import INBOX, Note, parse_note, stem_and_suffix, topic_of
from librarian.text.notices import FINGERPRINTS, ORIGINAL
from state.errors import DeskhandError
from state.i18n import join, msg
from state.text.clip import clip

Properties = Mapping[str, str | list[str]]

_SHOWN_WIDTH = 200
_DOUBTFUL = msg(
    "You have the text of its notes, but the export that they came from is gone, so their attributes may differ."
)
_ESCAPES = str.maketrans({mark: f"%{ord(mark):02X}" for mark in " %#?()<>[]|^&'\"\\"})


class DocumentChangeBuilder:
    """Gathers the edits that turn one file into notes and attachments."""

    def __init__(self, collection: Collection, source: Note) -> None:
        self._collection, self._source = collection, source
        self._attached: dict[str, str] = {}
        self.edits: list[Edit] = []
        self.notes: dict[str, str] = {}
        """The names of an export's notes by their fingerprints, for the links between them."""

    def original(self, topic: str) -> str:
        """Where the source itself is kept."""
        return self._attach(topic, posixpath.basename(self._source.relative_name), self._source.digest, Content())

    def text(self, draft: Draft, blobs: BlobStore, name: str, properties: Properties) -> str:
        """The note as it is to read under that name, with its attachments put in their place."""
        stem, addresses = stem_and_suffix(name)[0], {}
        for digest, file in draft.files.items():
            # Many documents have an image1.png, and Obsidian finds files by name.
            kept = self._attach(topic_of(name), f"{stem[:40]}-{file}", digest, _cached(blobs.folder / digest))
            addresses[digest] = self._address(kept, name)
        for digest in draft.links.values():
            if other := self.notes.get(fingerprint_of(digest)):
                addresses[digest] = self._address(other, name)
        return draft.text(addresses, properties)

    def text_with_original(self, draft: Draft, blobs: BlobStore, name: str, properties: Properties) -> str:
        original = self.original(topic_of(name))
        text = self.text(draft, blobs, name, {FINGERPRINTS: [fingerprint_of(draft.digest)], **properties})
        address = self._address(original, name)
        shown = f"\n{link('', address, picture=True)}\n" if is_shown_picture(original) else ""
        return f"{text}{shown}\n{ORIGINAL}{link(posixpath.basename(original), address)}\n"

    def write(self, name: str, text: str, blobs: BlobStore, modified: float | None = None) -> None:
        self.copy(name, blobs.put(text.encode()), modified)

    def copy(self, name: str, blob: Path, modified: float | None = None) -> None:
        content = _cached(blob, modified_ns=None if modified is None else int(modified * 1e9))
        self.edits.append(Edit(path=self._collection.location(name), after=blob.name, content=content))

    def rewrite(self, note: Note, text: str, blobs: BlobStore) -> None:
        """To be the last edit that is gathered."""
        position, blob = len(self.edits), blobs.put(text.encode())
        if not note.encoding.startswith("utf-8"):
            position += 1
            self.archive(note, ORIGINALS, position)
        path = self._collection.location(note.name)
        self.edits.append(Edit(path=path, before=note.digest, after=blob.name, content=_cached(blob, source=position)))

    def archive(self, note: Note, folder: str, source: int = -1) -> str:
        path = archive_path(self._collection, note.name, note.digest, folder)
        self.edits.append(Edit(path=self._collection.location(path), after=note.digest, content=Content(source=source)))
        return path

    def change(self, leaves: bool = True) -> FileChange:
        source = self._collection.location(self._source.name)
        return FileChange(edits=(*self.edits, *([Edit(path=source, before=self._source.digest)] if leaves else [])))

    def _attach(self, topic: str, name: str, digest: str, content: Content) -> str:
        if digest not in self._attached:
            stem, suffix = posixpath.splitext(name.replace("/", "-").replace("\\", "-"))
            if not (suffix.isascii() and suffix[1:].isalnum() and len(suffix) < 12):
                stem, suffix = stem + suffix, ""
            folder = self._collection.vault.attachment_folder(topic)
            wanted = portable(stem.lstrip(". "), suffix)
            path = _unused_path(self._collection, folder, wanted, f"{self._source.name}\0{digest}")
            self._collection.path(path)
            self._attached[digest] = path
            self.edits.append(Edit(path=self._collection.location(path), after=digest, content=content))
        return self._attached[digest]

    def _address(self, target: str, note: str) -> str:
        start = posixpath.dirname(self._collection.location(note))
        return posixpath.relpath(self._collection.location(target), start).translate(_ESCAPES)


def plan_document_filing(
    collection: Collection, name: str, topic: str, summary: str | None, tags: list[str], **more: str
) -> Move:
    note, draft, blobs = _open(collection, name)
    placing = DocumentChangeBuilder(collection, note)
    topic, caution = topic_folder(collection, topic)
    wanted = filing_name(collection, note, linked=False)
    path = _unused_path(collection, topic, portable(posixpath.splitext(wanted)[0], ".md"), name)
    properties = collection.vault.rulebook.outcome(note).added_to({"summary": summary or "", "tags": tags, **more})
    text = placing.text_with_original(draft, blobs, path, properties)
    placing.write(path, text, blobs)
    lines = [
        msg(
            "Convert {name} and file it as {path}. The original is kept as {original}.",
            name=name,
            path=path,
            original=placing.original(topic),
        )
    ]
    lines += shortened([f"+{clip(line, _SHOWN_WIDTH)}" for line in text.splitlines()])
    return Move(placing.change(), path, join("\n", lines), caution, [note.digest])


def plan_document_merge(
    collection: Collection, name: str, into: str, combine: Callable[[Note, Note], MergedText]
) -> Move:
    note, draft, blobs = _open(collection, name)
    placing = DocumentChangeBuilder(collection, note)
    base, _ = collection.read_with_bytes(into)
    converted = parse_note(name, placing.text_with_original(draft, blobs, into, {}).encode(), note.modified)
    merged = combine(base, converted)
    placing.rewrite(base, merged.text, blobs)
    outcome = msg(
        "The text of both is kept, and so is the original, as {original}.", original=placing.original(base.topic)
    )
    heading = join(" ", [merge_heading([name], into), outcome, conflicts_notice(merged.conflicts)])
    preview = join("\n", [heading, comparison(base, converted)])
    return Move(placing.change(), into, preview, about=[note.digest, base.digest])


def plan_unpacking(collection: Collection, name: str) -> tuple[Move, list[str]]:
    """Each note of an export that the library lacks becomes an inbox note. Also gives their names."""
    if not is_export(name):
        raise DeskhandError(msg("{name} is not an export (.enex or .zip) in the inbox.", name=name))
    export, drafts, blobs = collection.documents.open(name, collection.path(name))
    placing, claims = DocumentChangeBuilder(collection, export), collection.documents.claims
    unknown, doubtful = unimported(collection, drafts)
    fresh = [draft for draft in unknown if claims.setdefault(draft.digest, name) == name]
    if not fresh:
        path = placing.archive(export, SET_ASIDE)
        preview = msg("Set {name} aside as {path}: you have all of its notes.", name=name, path=path)
        return Move(placing.change(), path, preview, _DOUBTFUL if doubtful else None, [export.digest]), []
    names = [name_beside(collection, name, draft.title, draft.digest) for draft in fresh]
    placing.notes = collection.converted | {
        fingerprint_of(each.digest): new for each, new in zip(fresh, names, strict=True)
    }
    for draft, new in zip(fresh, names, strict=True):
        placing.write(new, placing.text_with_original(draft, blobs, new, {}), blobs, draft.modified)
    path = placing.original("")
    heading = msg(
        "Unpack {count} of the {total} notes in {name} into the inbox, and keep it as {path}.",
        count=len(fresh),
        total=len(drafts),
        name=name,
        path=path,
    )
    return Move(placing.change(), path, join("\n", [heading, *shortened(names)]), about=[export.digest]), names


def name_beside(collection: Collection, neighbour: str, title: str, owner: str) -> str:
    """A free name for a new note in the same inbox folder."""
    wanted = portable(" ".join(title.replace("/", " ").replace("\\", " ").split()).lstrip(". "), ".md")
    free = collection.listings.claim(collection.path(neighbour).parent, _not_linked(collection, wanted), owner)
    return INBOX + posixpath.join(posixpath.dirname(neighbour.removeprefix(INBOX)), free)


def _open(collection: Collection, name: str) -> tuple[Note, Draft, BlobStore]:
    if is_export(name):
        raise DeskhandError(msg("{name} is an export of many notes. Unpack it first.", name=name))
    note, drafts, blobs = collection.documents.open(name, collection.path(name))
    return note, drafts[0], blobs


def _cached(blob: Path, source: int = -1, modified_ns: int | None = None) -> Content:
    return Content(cached=as_text(blob), source=source, modified_ns=modified_ns)


def _not_linked(collection: Collection, wanted: str) -> str:
    """Numbered if a link uses the name, since Obsidian might then lead that link to the new file."""
    stem, suffix = posixpath.splitext(wanted)
    links, names = collection.links, chain([wanted], (f"{stem}-{number}{suffix}" for number in count(2)))
    return next(name for name in names if not links.mentioning([name_key(name)]))


def _unused_path(collection: Collection, folder: str, wanted: str, owner: str) -> str:
    return free_path(collection, folder, _not_linked(collection, wanted), owner)
