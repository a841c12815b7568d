"""Reads a page that was saved as one file, with its pictures (.mht or .mhtml)."""

from contextlib import suppress
from email.message import MIMEPart
from pathlib import Path
from urllib.parse import urljoin

from w3lib.encoding import html_body_declared_encoding

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.markup import file_name, parse_html
from librarian.documents.readers.mime import bytes_of, content_address, read_message, text_of
from librarian.documents.readers.web_page import fill_from_page
from state.errors import DeskhandError
from state.i18n import msg


def read_archive(path: Path, blobs: BlobStore, encoding: str | None = None) -> list[Draft]:
    message = read_message(path)
    # The page comes first, and its frames after it.
    page = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    if page is None:
        raise DeskhandError(msg("it is not a web archive: it has no page in it"))
    address = _location(page) or _location(message) or _location(message, "Snapshot-Content-Location")
    root = parse_html(text_of(page, encoding, html_body_declared_encoding(bytes_of(page))))
    parts = [part for part in message.walk() if part.get_content_maintype() == "image"]
    pictures = {name: part for part in parts for name in (content_address(part), _location(part)) if name}
    draft = Draft()
    for picture in root.iter("img"):
        with suppress(ValueError):
            source = picture.get("src", "").strip()
            if (part := pictures.get(source, pictures.get(urljoin(address, source)))) is not None:
                picture.set("src", blobs.attach(draft, file_name(None, part.get_content_type()), bytes_of(part)))
                picture.attrib.pop("data-src", None)
    return [fill_from_page(draft, root, blobs, [address])]


def _location(part: MIMEPart, header: str = "Content-Location") -> str:
    """A long one is folded over several lines."""
    return "".join(str(part.get(header, "")).split())
