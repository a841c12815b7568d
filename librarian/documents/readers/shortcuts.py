"""Reads a browser's bookmark file as a note of one link."""

import plistlib
import re
from pathlib import Path

from librarian.documents.drafts import BlobStore, Draft
from librarian.text.decoding import decode
from state.errors import DeskhandError
from state.i18n import msg


def read_url(path: Path, blobs: BlobStore, encoding: str | None = None) -> list[Draft]:
    found = re.search(r"(?im)^(?:URL *= *|(?=http))(\S[^\r\n]*)", decode(path.read_bytes(), encoding)[0])
    return _bookmark(found[1] if found else "")


def read_webloc(path: Path, blobs: BlobStore) -> list[Draft]:
    return _bookmark(plistlib.loads(path.read_bytes()).get("URL", ""))


def _bookmark(address: str) -> list[Draft]:
    address = address.strip().replace(" ", "%20")
    if not re.fullmatch(r"(?i)https?://[^\s<>]+", address):
        raise DeskhandError(msg("it is a shortcut with no http or https address in it"))
    return [Draft(body=f"<{address}>")]
