"""Reads a saved e-mail, with its headers and attachments."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from pathlib import Path

from w3lib.encoding import resolve_encoding

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.markup import blocks, escape, file_name, from_html, link, one_line, parse_html, titled
from librarian.note import decode
from state.errors import DeskhandError

_HEADERS = ("From", "To", "Cc", "Bcc", "Date")
# Chinese mail programs put GBK characters in headers that they label GB2312.
_NARROW_LABEL = re.compile(rb"(?i)=\?gb2312\?")
_EIGHT_BIT = re.compile("[\udc80-\udcff]")


def read_mail(path: Path, blobs: BlobStore) -> list[Draft]:
    data = _NARROW_LABEL.sub(b"=?gb18030?", path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip())
    message = message_from_bytes(data, policy=policy.default)
    if not any(name in message for name in (*_HEADERS, "Subject")):
        raise DeskhandError("it is not an e-mail: it has no sender, subject or date")
    if message.get_content_type() == "multipart/encrypted" or message.get_param("smime-type") == "enveloped-data":
        raise DeskhandError("it is locked: the message is encrypted")
    draft = Draft(title=_header(message, "Subject"))
    if sent := getattr(message["Date"], "datetime", None):
        draft.properties["date"] = sent.isoformat()
    draft.body = titled(draft.title, _message(message, draft, blobs))
    return [draft]


def _message(message: MIMEPart, draft: Draft, blobs: BlobStore, headers: tuple[str, ...] = _HEADERS) -> str:
    # In the body, because two mails with the same words and another date are not copies.
    lines = [f"> {name}: {one_line(_header(message, name))}" for name in headers if name in message]
    parts = list(_parts(message))
    files = [part for part in parts if not _is_text(part)]
    addresses = [blobs.attach(draft, _name(part), _bytes(part)) for part in files]
    by_id = {f"cid:{str(part['Content-ID']).strip('<> ')}": to for part, to in zip(files, addresses, strict=True)}
    text = blocks(_text(part, by_id, draft, blobs) for part in parts if _is_text(part))
    listed = [f"- {link(_name(part), to)}" for part, to in zip(files, addresses, strict=True) if to not in text]
    forwarded = [
        _message(part.get_content(), draft, blobs, ("Subject", *_HEADERS))
        for part in files
        if part.get_content_type() == "message/rfc822"
    ]
    return blocks(["  \n".join(lines), text, "Attachments:" if listed else "", "\n".join(listed), *forwarded])


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """Every leaf, except that of several forms of one text only the richest is taken."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    leaves = [leaf for inner in part.iter_parts() for leaf in _parts(inner)]
    has_html = any(_is_text(leaf) and leaf.get_content_subtype() == "html" and _bytes(leaf).strip() for leaf in leaves)
    is_choice = has_html and part.get_content_subtype() == "alternative"
    yield from (leaf for leaf in leaves if not (is_choice and _is_text(leaf) and leaf.get_content_subtype() == "plain"))


def _is_text(part: MIMEPart) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _text(part: MIMEPart, by_id: dict[str, str], draft: Draft, blobs: BlobStore) -> str:
    data, codec = _bytes(part), _codec(part)
    # ISO-2022-JP and UTF-7 look like ASCII, so there the label is all that tells.
    text = data.decode(codec, "replace") if codec and data.isascii() else decode(data, codec)[0]
    if part.get_content_subtype() == "plain":
        return escape(text)
    root = parse_html(text)
    for picture in root.iter("img"):
        picture.set("src", by_id.get(picture.get("src", ""), picture.get("src", "")))
    # Remote pictures stay out: showing one would tell the sender that the note was opened.
    return from_html(root, draft, blobs)


def _header(message: MIMEPart, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    if _EIGHT_BIT.search(raw):
        return decode(raw.encode("ascii", "surrogateescape"), _codec(message))[0]
    return ", ".join(map(str, message.get_all(name, [])))


def _codec(part: MIMEPart) -> str | None:
    """ASCII is what many programs claim for anything."""
    label = part.get_content_charset("")
    return None if "ascii" in label else resolve_encoding(label)


def _name(part: MIMEPart) -> str:
    return file_name(part.get_filename(), part.get_content_type())


def _bytes(part: MIMEPart) -> bytes:
    data = part.get_payload(decode=True)
    if isinstance(data, bytes):
        return data
    return b"".join(inner.as_bytes() for inner in part.get_payload() or () if isinstance(inner, EmailMessage))
