"""Inbox files that have no text to read, such as photos, and the plan that files them as they are."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace

from librarian.collection import Collection
from librarian.documents import is_document, is_picture
from librarian.documents.drafts import NO_TEXT, UNREADABLE_WRITING
from librarian.files.disk import as_native, digest_of
from librarian.files.names import portable
from librarian.files.unfinished import UNFINISHED
from librarian.filing.attachments import file_digest
from librarian.filing.destinations import free_path, spelled_folder, topic_folder
from librarian.filing.relocation import Move, Relocation, shortened
from librarian.index.store import CacheStore, stamp_at
from librarian.note import INBOX, Note, has_note_suffix, stem_and_suffix
from librarian.wording import folder_or_top
from state.i18n import msg

_SAVED_PAGE = "_files/"
_OF_THE_SYSTEM = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r")
_LAYOUT = 1
_MOST_NAMED = 8


def loose_files(collection: Collection) -> list[Note]:
    """Each as a note with no text. One that is locked or damaged is among them only if a rule files it."""
    causes = collection.unreadable
    names = (name for name in collection.inbox_files if name in causes)
    return unattached(collection, (name for name in names if _is_filed_as_it_is(collection, name, causes[name])))


def as_loose_file(collection: Collection, name: str) -> Note | None:
    if not (name.startswith(INBOX) and _is_unattached(collection, name)):
        return None
    cause: str | None = NO_TEXT
    if is_document(name):
        cause = collection.why_unread(name) if is_picture(name) else None
        cause = cause or collection.documents.notes({name: collection.path(name)})[1].get(name)
    is_loose = cause and _is_filed_as_it_is(collection, name, cause)
    return next(iter(unattached(collection, [name])), None) if is_loose else None


def unattached(collection: Collection, names: Iterable[str]) -> list[Note]:
    """Those that are ordinary files with something in them, and belong to no note, page or program."""
    present = set(collection.inbox_files)
    digests = _digests(collection, [name for name in names if name in present and _is_unattached(collection, name)])
    return [
        replace(collection.name_only(name), digest=digest)
        for name, digest in digests.items()
        if digest != digest_of(b"")
    ]


def loose_folder(collection: Collection, topic: str) -> tuple[str, str | None]:
    """As `topic_folder`, but such a file may also join the vault's attachments, where no note goes."""
    if collection.vault.is_for_attachments(topic):
        return spelled_folder(collection, topic)
    return topic_folder(collection, topic)


def plan_loose_filing(collection: Collection, files: Sequence[Note], topic: str) -> Move:
    """Several files of one inbox subfolder keep the folders that they have within it."""
    topic, caution = loose_folder(collection, topic)
    paths = {}
    for file in files:
        within = [portable(part, "") for part in file.relative_name.split("/")[1:-1]] if files[1:] else []
        folder = loose_folder(collection, posixpath.join(topic, *within))[0] if within else topic
        paths[file.name] = free_path(collection, folder, portable(*stem_and_suffix(file.name)), file.name)
    path = paths[files[0].name]
    lines = [msg("Move {file} to {path}, as it is.", file=files[0].name, path=path)]
    if files[1:]:
        lines = [msg("Move {count:,} files to {folder}, as they are.", count=len(files), folder=folder_or_top(topic))]
        lines += shortened([file.relative_name for file in files], _MOST_NAMED)
    move = Relocation(collection, moved=paths).finish(path, lines, [file.digest for file in files], caution)
    return replace(move, followers={**move.followers, **paths}) if files[1:] else move


def _is_filed_as_it_is(collection: Collection, name: str, cause: str) -> bool:
    outcome = collection.vault.rulebook.outcome(collection.name_only(name))
    has_no_text = cause in (NO_TEXT, UNREADABLE_WRITING) or not is_document(name)
    return not outcome.stays and (outcome.folder is not None or has_no_text)


def _is_unattached(collection: Collection, name: str) -> bool:
    own = posixpath.basename(name.removeprefix(INBOX)).lower()
    if has_note_suffix(own) or own.endswith((*UNFINISHED, "~", "/")) or own.startswith("~$") or own in _OF_THE_SYSTEM:
        return False
    return _SAVED_PAGE not in name and not collection.links.is_linked(collection.location(name))


def _digests(collection: Collection, names: Sequence[str]) -> dict[str, str]:
    """Cached, since a folder of videos may wait in the inbox through many runs."""
    store, digests, fresh = CacheStore(collection.cache / "loose.sqlite", _LAYOUT), {}, []
    stored = store.read() if names else {}
    for name in names:
        stamp = stamp_at(as_native(collection.location(name)))
        if stamp and stamp in stored:
            digests[name] = stored[stamp].decode()
        elif digest := file_digest(collection.location(name)):
            digests[name] = digest
            fresh += [(stamp, digest.encode())] if stamp else []
    if fresh:
        store.update(fresh)
    return digests
