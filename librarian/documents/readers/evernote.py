"""Reads an Evernote export, as one draft for each of its notes."""

import base64
import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from lxml import etree

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.enml import Resource, Task, from_enml, parse_enml
from librarian.documents.readers.markup import file_name, safe_address, titled
from librarian.files.disk import digest_of
from state.errors import DeskhandError
from state.i18n import msg

# The first id in such an address is the note's.
_NOTE_LINK = re.compile(
    r"(?i)(?:evernote:|https://(?:\w+\.)?(?:evernote|yinxiang)\.com/).*?([\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8})"
)
_DUE = "📅"  # As Obsidian's Tasks plugin writes it.

Labels = list[tuple[str, str, str]]
"""For each link to a note: its address, that note's id and the link's text."""


def read_export(path: Path, blobs: BlobStore) -> list[Draft]:
    notes = []
    with path.open("rb") as file:
        for _, note in etree.iterparse(file, tag="note", huge_tree=True, resolve_entities=False):
            if note.xpath("content[contains(@encoding, 'aes')]"):
                raise DeskhandError(
                    msg("it is locked: its notes are encrypted, and only the app that made it can read them")
                )
            notes.append(_draft(note, blobs))
            note.clear()
    if not notes:
        raise DeskhandError(msg("it is an export with no notes in it"))
    _link_notes(notes)
    return [draft for draft, _ in notes]


def _draft(note: etree._Element, blobs: BlobStore) -> tuple[Draft, Labels]:
    title, content = (note.findtext(name, "").strip() for name in ("title", "content"))
    created, updated = (_moment(note.findtext(name, "")) for name in ("created", "updated"))
    last = updated or created
    draft = Draft(title=title or "Untitled", modified=last.timestamp() if last else None)
    tags = ["-".join(tag.text.split()) for tag in note.iterfind("tag") if tag.text]
    draft.properties = {
        "created": created.isoformat() if created else "",
        "updated": updated.isoformat() if updated else "",
        "author": note.findtext("note-attributes/author", ""),
        "source": note.findtext("note-attributes/source-url", ""),
        "tags": list(dict.fromkeys(filter(None, map(_tag, tags)))),
    }
    files = dict(_resource(each, draft, blobs) for each in note.iterfind("resource") if each.findtext("data"))
    tasks = list(map(_task, sorted(note.iterfind("task"), key=lambda task: task.findtext("sortWeight", ""))))
    root = parse_enml(content)
    links = ((_NOTE_LINK.match(each.get("href", "").strip()), each.text_content()) for each in root.iter("a"))
    labels = [(safe_address(found.string) or "", found[1], " ".join(text.split())) for found, text in links if found]
    body = from_enml(root, files, tasks, draft, blobs)
    draft.body = titled(draft.title, body)
    text = [title, content, str(created), *tags]
    draft.text_digest = digest_of("\0".join([*text, _as_released(body)]).encode())
    # Of the source alone, so that a better reader does not make an imported note look new.
    parts = [*text, *sorted(files), *(f"{task.is_done} {task.text}" for task in tasks), *_attributes(note)]
    draft.digest = digest_of("\0".join(parts).encode())
    return draft, labels


def _as_released(body: str) -> str:
    """Version 0.1.0 hashed a mark in place of each checkbox."""
    return body.replace("[ ] ", "\U000f0000").replace("[x] ", "\U000f0001")


def _link_notes(notes: Sequence[tuple[Draft, Labels]]) -> None:
    """An export gives its notes no ids, but a link's text is the note's title unless someone has changed it."""
    titles = [" ".join(draft.title.split()) for draft, _ in notes]
    counts = Counter(titles)
    by_title = {title: draft for title, (draft, _) in zip(titles, notes, strict=True) if counts[title] == 1}
    by_id = {known_as: by_title[text] for _, labels in notes for _, known_as, text in labels if text in by_title}
    for draft, labels in notes:
        targets = ((address, by_title.get(text) or by_id.get(known_as)) for address, known_as, text in labels)
        draft.links = {address: target.digest for address, target in targets if target and target is not draft}


def _tag(name: str) -> str:
    """Obsidian takes no space or punctuation but - _ and /, and no tag of digits alone."""
    name = name.lstrip("#").replace("+", "-plus-").replace("#", "-sharp-")
    kept = (c if c.isalnum() or c in "_/" or (c > "\xff" and unicodedata.category(c)[0] in "MS") else "-" for c in name)
    tag = "/".join(filter(None, (part.strip("-") for part in re.sub("-+", "-", "".join(kept)).split("/"))))
    return f"_{tag}" if tag.isdigit() else tag


def _task(task: etree._Element) -> Task:
    text = " ".join(task.findtext("title", "").split())
    if due := _moment(task.findtext("dueDate", "")):
        with suppress(KeyError, ValueError, OSError, OverflowError):
            due = due.astimezone(ZoneInfo(task.findtext("timeZone", "").strip()))
        text += f" {_DUE} {due.date()}"
    return Task(task.findtext("taskGroupNoteLevelID", "").strip(), text, task.findtext("taskStatus") == "completed")


def _attributes(note: etree._Element) -> list[str]:
    """Its author, source, place, reminder and the like, and its tasks' dates."""
    fields = [*note.iterfind("note-attributes/*"), *note.iterfind("task/dueDate"), *note.iterfind("task//reminderDate")]
    return sorted(f"{each.tag} {each.get('key', '')} {text}" for each in fields if (text := (each.text or "").strip()))


def _resource(resource: etree._Element, draft: Draft, blobs: BlobStore) -> tuple[str, Resource]:
    """With the hash by which the note refers to it."""
    data, media_type = base64.b64decode(resource.findtext("data", "")), resource.findtext("mime", "").strip()
    name = file_name(resource.findtext("resource-attributes/file-name"), media_type)
    if "." not in name:
        name += Path(file_name(None, media_type)).suffix
    known_as = hashlib.md5(data, usedforsecurity=False).hexdigest()
    return known_as, Resource(name, blobs.attach(draft, name, data), media_type.startswith("image/"))


def _moment(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        return None
