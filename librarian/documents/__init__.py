"""Documents in the inbox, read as notes. Parsers are imported only in worker processes."""

import posixpath
from importlib.util import find_spec

from librarian.note import INBOX, Note
from librarian.text.notices import FINGERPRINTS
from state.i18n import msg

_SHOWN_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".avif")
HEIF = (".heic", ".heif") if find_spec("pillow_heif") else ()  # The `heic` extra.
_PICTURES = (*_SHOWN_PICTURES, ".jfif", ".tif", ".tiff", *HEIF)
READERS = {
    ".pdf": "pdf:read_pdf",
    **dict.fromkeys((".docx", ".docm"), "office.word:read_document"),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), "office.powerpoint:read_presentation"),
    **dict.fromkeys((".xlsx", ".xlsm"), "office.excel:read_workbook"),
    ".csv": "sheets:read_delimited",
    ".tsv": "sheets:read_delimited",
    ".html": "web_page:read_page",
    ".htm": "web_page:read_page",
    ".xhtml": "web_page:read_page",
    ".mht": "web_archive:read_archive",
    ".mhtml": "web_archive:read_archive",
    ".eml": "mail:read_mail",
    ".epub": "epub:read_book",
    ".enex": "evernote:read_export",
    ".zip": "notion:read_export",
    ".url": "shortcuts:read_url",
    ".webloc": "shortcuts:read_webloc",
    **dict.fromkeys(_PICTURES, "picture:read_picture"),
}
EXPORT, ARCHIVE = ".enex", ".zip"
EXPORTS = {EXPORT: msg("It is an Evernote export."), ARCHIVE: msg("It is a zipped Notion export.")}
PLAIN_TEXT = (".csv", ".tsv", ".html", ".htm", ".xhtml", ".mht", ".mhtml", ".eml", ".url")
"""Their readers take the library's `encoding`."""


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def is_document(name: str) -> bool:
    return name.startswith(INBOX) and suffix_of(name) in READERS


def is_export(name: str) -> bool:
    return is_document(name) and suffix_of(name) in EXPORTS


def is_picture(name: str) -> bool:
    return suffix_of(name) in _PICTURES


def is_shown_picture(name: str) -> bool:
    """Whether a Markdown viewer can show it in a note."""
    return suffix_of(name) in _SHOWN_PICTURES


def fingerprint_of(digest: str) -> str:
    return digest[:16]


def fingerprints_in(note: Note) -> list[str]:
    listed = note.front.get(FINGERPRINTS) or []
    return [listed] if isinstance(listed, str) else listed


def is_made_from(note: Note, document: Note) -> bool:
    """However the note has been edited since."""
    return is_document(document.name) and fingerprint_of(document.digest) in fingerprints_in(note)
