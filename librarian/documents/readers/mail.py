"""Reads a saved e-mail, with its headers and attachments."""

import re
from collections.abc import Iterator
from email.message import MIMEPart
from pathlib import Path

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.formulas import write_formulas
from librarian.documents.readers.markup import blocks, escape, file_name, from_html, link, one_line, parse_html, titled
from librarian.documents.readers.mime import bytes_of, codec_of, content_address, read_message, text_of
from librarian.note import with_newline
from librarian.text.decoding import decode
from state.errors import DeskhandError
from state.i18n import msg

_HEADERS = ("From", "To", "Cc", "Bcc", "Date")
_FLOWED = {"format": "flowed", "delsp": "yes"}
_SIGNATURE = "-- "
_EIGHT_BIT = re.compile("[\udc80-\udcff]")


def read_mail(path: Path, blobs: BlobStore, encoding: str | None = None) -> list[Draft]:
    message = read_message(path)
    if not any(name in message for name in (*_HEADERS, "Subject")):
        raise DeskhandError(msg("it is not an e-mail: it has no sender, subject or date"))
    if message.get_content_type() == "multipart/encrypted" or message.get_param("smime-type") == "enveloped-data":
        raise DeskhandError(msg("it is locked: the message is encrypted"))
    draft = Draft(title=_header(message, "Subject", encoding))
    if sent := getattr(message["Date"], "datetime", None):
        draft.properties["date"] = sent.isoformat()
    draft.body = titled(draft.title, _message(message, draft, blobs, encoding))
    return [draft]


def _message(
    message: MIMEPart, draft: Draft, blobs: BlobStore, encoding: str | None, headers: tuple[str, ...] = _HEADERS
) -> str:
    # In the body, because two mails with the same words and another date are not copies.
    lines = [f"> {name}: {one_line(_header(message, name, encoding))}" for name in headers if name in message]
    parts = list(_parts(message))
    files = [part for part in parts if not _is_text(part)]
    addresses = [blobs.attach(draft, _name(part), bytes_of(part)) for part in files]
    by_id = {content_address(part): to for part, to in zip(files, addresses, strict=True)}
    text = blocks(_text(part, by_id, draft, blobs, encoding) for part in parts if _is_text(part))
    listed = [f"- {link(_name(part), to)}" for part, to in zip(files, addresses, strict=True) if to not in text]
    forwarded = [
        _message(part.get_content(), draft, blobs, encoding, ("Subject", *_HEADERS))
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
    has_html = any(
        _is_text(leaf) and leaf.get_content_subtype() == "html" and bytes_of(leaf).strip() for leaf in leaves
    )
    is_choice = has_html and part.get_content_subtype() == "alternative"
    yield from (leaf for leaf in leaves if not (is_choice and _is_text(leaf) and leaf.get_content_subtype() == "plain"))


def _is_text(part: MIMEPart) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _text(part: MIMEPart, by_id: dict[str, str], draft: Draft, blobs: BlobStore, encoding: str | None) -> str:
    text = text_of(part, encoding)
    if part.get_content_subtype() == "plain":
        is_flowed, is_delsp = (str(part.get_param(key)).lower() == on for key, on in _FLOWED.items())
        return escape(_unflowed(text, is_delsp) if is_flowed else text)
    root = parse_html(text)
    write_formulas(root)
    for picture in root.iter("img"):
        picture.set("src", by_id.get(picture.get("src", ""), picture.get("src", "")))
    # Remote pictures stay out: showing one would tell the sender that the note was opened.
    return from_html(root, draft, blobs)


def _unflowed(text: str, deletes_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    lines: list[str] = []
    open_quote = None
    for line in with_newline(text, "\n").split("\n"):
        words = line.lstrip(">")
        quote, words = line[: len(line) - len(words)], words.removeprefix(" ")
        if quote != open_quote or words == _SIGNATURE:
            lines.append(f"\n{quote} " if quote else "\n")
        open_quote = quote if words.endswith(" ") and words != _SIGNATURE else None
        lines.append(words[:-1] if deletes_space and open_quote is not None else words)
    return "".join(lines)


def _header(message: MIMEPart, name: str, encoding: str | None) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    if _EIGHT_BIT.search(raw):
        return decode(raw.encode("ascii", "surrogateescape"), encoding, codec_of(message))[0]
    return ", ".join(map(str, message.get_all(name, [])))


def _name(part: MIMEPart) -> str:
    return file_name(part.get_filename(), part.get_content_type())
