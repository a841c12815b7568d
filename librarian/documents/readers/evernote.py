"""Reads an Evernote export, as one draft for each of its notes."""

import base64
import hashlib
import re
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from lxml import etree

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.markup import blocks, file_name, from_html, link, one_line, parse_html, titled
from librarian.files.disk import digest_of
from state.errors import DeskhandError

if TYPE_CHECKING:
    from lxml.html import HtmlElement

# An HTML parser would put all that follows one of these inside it.
_EMPTY_ELEMENT = re.compile(r"<(en-media|en-todo)\b([^<>]*?)/>")
# Private-use characters carry a checkbox through the conversion.
_BOXES = {False: "\U000f0000", True: "\U000f0001"}
_OPENING_BOX = re.compile(f"^([ \t]*)(?:- )?(?=[{''.join(_BOXES.values())}])", re.MULTILINE)


def read_export(path: Path, blobs: BlobStore) -> list[Draft]:
    drafts = []
    with path.open("rb") as file:
        for _, note in etree.iterparse(file, tag="note", huge_tree=True, resolve_entities=False):
            drafts.append(_draft(note, blobs))
            note.clear()
    if not drafts:
        raise DeskhandError("it is an export with no notes in it")
    return drafts


def _draft(note: etree._Element, blobs: BlobStore) -> Draft:
    title, content = (note.findtext(name, "").strip() for name in ("title", "content"))
    created, updated = (_moment(note.findtext(name, "")) for name in ("created", "updated"))
    last = updated or created
    draft = Draft(title=title or "Untitled", modified=last.timestamp() if last else None)
    draft.properties = {
        "created": created.isoformat() if created else "",
        "updated": updated.isoformat() if updated else "",
        "author": note.findtext("note-attributes/author", ""),
        "source": note.findtext("note-attributes/source-url", ""),
        # A space would end a tag in Obsidian.
        "tags": ["-".join(tag.text.split()) for tag in note.iterfind("tag") if tag.text],
    }
    files = dict(_resource(each, draft, blobs) for each in note.iterfind("resource") if each.findtext("data"))
    root = parse_html(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", content))
    _as_plain_html(root, files)
    body = from_html(root, draft, blobs, remote_pictures=True)
    tasks = (
        f"{_BOXES[task.findtext('taskStatus') == 'completed']}{one_line(task.findtext('title', ''))}"
        for task in note.iterfind("task")
    )
    unplaced = (link(name, address, picture) for name, address, picture in files.values() if address not in body)
    body = _OPENING_BOX.sub(r"\1- ", blocks([body, "\n".join(tasks), *unplaced]))
    draft.body = titled(draft.title, re.sub(f"{_BOXES[True]} *", "[x] ", re.sub(f"{_BOXES[False]} *", "[ ] ", body)))
    text = [title, content, str(created), *draft.properties["tags"], body]
    draft.text_digest = digest_of("\0".join(text).encode())
    draft.digest = digest_of("\0".join([*text, *_attributes(note)]).encode())
    return draft


def _attributes(note: etree._Element) -> list[str]:
    """Its author, source, place, reminder and the like, and its tasks' dates."""
    fields = [*note.iterfind("note-attributes/*"), *note.iterfind("task/dueDate"), *note.iterfind("task//reminderDate")]
    return sorted(f"{each.tag} {each.get('key', '')} {text}" for each in fields if (text := (each.text or "").strip()))


def _resource(resource: etree._Element, draft: Draft, blobs: BlobStore) -> tuple[str, tuple[str, str, bool]]:
    """The hash by which the note refers to it, then its name, its address and whether it is a picture."""
    data, media_type = base64.b64decode(resource.findtext("data", "")), resource.findtext("mime", "").strip()
    name = file_name(resource.findtext("resource-attributes/file-name"), media_type)
    if "." not in name:
        name += Path(file_name(None, media_type)).suffix
    known_as = hashlib.md5(data, usedforsecurity=False).hexdigest()
    return known_as, (name, blobs.attach(draft, name, data), media_type.startswith("image/"))


def _as_plain_html(root: "HtmlElement", files: dict[str, tuple[str, str, bool]]) -> None:
    for media in list(root.iter("en-media")):
        name, address, picture = files.get(media.get("hash", "").lower(), ("(a file that the export lacks)", "", False))
        media.tag, media.text = ("img", None) if picture else ("a", name)
        media.attrib.update({"src": address, "href": address, "alt": name})
    for box in list(root.iter("en-todo")):
        box.tag, box.text = "span", _BOXES[box.get("checked") == "true"] + (box.text or "")
    for item in root.xpath("//ul[contains(translate(@style, ' ', ''), '--en-todo:true')]/li"):
        first = item[0] if len(item) and not (item.text or "").strip() else item
        first.text = _BOXES["--en-checked:true" in item.get("style", "").replace(" ", "")] + (first.text or "")
    for code in root.xpath("//div[contains(translate(@style, ' ', ''), '-en-codeblock:true')]"):
        lines = [line.text_content() for line in code] or [code.text_content()]
        code.clear(keep_tail=True)
        code.tag, code.text = "pre", "\n".join(lines)
    for secret in list(root.iter("en-crypt")):
        secret.tag, secret.text = "span", "(encrypted text, which is only in the export)"
    for note in list(root.iter("en-note")):
        note.tag = "div"


def _moment(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        return None
