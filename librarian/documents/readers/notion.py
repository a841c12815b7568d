"""Reads the files of a zipped Notion export. A large one has further archives, its parts, inside."""

import contextlib
import io
import re
import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path

from librarian.documents.drafts import BlobStore, Draft, NoTextError
from librarian.text.notion import is_html_page, is_notion_file, is_wrapper
from state.errors import DeskhandError
from state.i18n import msg
from state.text.clip import clip

MOST_FILES = 20_000
MOST_BYTES = 2 * 10**9
MOST_FILE_BYTES = 500 * 10**6
_DEEPEST = 3
_NAME_BYTES, _PATH_BYTES = 255, 2000
_UTF_8, _ENCRYPTED = 0x800, 0x1
_UNSAFE = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)|[\x00-\x1f]")

_Member = tuple[str, zipfile.ZipFile, zipfile.ZipInfo]


def read_export(path: Path, blobs: BlobStore) -> list[Draft]:
    """Every name and size is checked before a file is written."""
    members, size = [], 0
    for member in _members(zipfile.ZipFile(path), 1):
        members.append(member)
        size += member[2].file_size
        if len(members) > MOST_FILES:
            raise DeskhandError(msg("it holds more than the limit of {limit:,} files", limit=MOST_FILES))
        if size > MOST_BYTES:
            raise DeskhandError(msg("unpacked, it is past the limit of {size:g} GB", size=MOST_BYTES / 10**9))
    names = [name for name, _, _ in members]
    if not any(is_notion_file(name, ".md", ".html", ".csv") for name in names):
        raise NoTextError
    is_html = not any(is_notion_file(name, ".md") for name in names)
    draft = Draft(body=f"A Notion export of {len(members):,} files.")
    for own_name, archive, entry in members:
        name, data = _as_markdown(own_name, archive.read(entry)) if is_html else (own_name, archive.read(entry))
        digest = blobs.put(data).name
        if draft.members.setdefault(name, digest) != digest:
            raise DeskhandError(msg("it holds two different files named {name}", name=clip(name, 100)))
    return [draft]


def _as_markdown(name: str, data: bytes) -> tuple[str, bytes]:
    """A file of an export in HTML, as one in Markdown would have it."""
    from librarian.documents.readers.notion_html import page_as_markdown, with_markdown_names

    if not (is_html_page(f"/{name}") or is_notion_file(name, ".csv")):
        return name, data
    convert = page_as_markdown if is_notion_file(name, ".html") else with_markdown_names
    return with_markdown_names(name), convert(data.decode(errors="replace")).encode()


def _members(archive: zipfile.ZipFile, depth: int) -> Iterator[_Member]:
    """Without hidden files. An archive that is in a page's folder is an attachment, and stays one."""
    for entry in archive.infolist():
        name = _checked_name(entry)
        *folders, file = name.split("/")
        if not file or any(part.startswith(".") or part == "__MACOSX" for part in (*folders, file)):
            continue
        if entry.flag_bits & _ENCRYPTED:
            raise DeskhandError(msg("it is locked with a password"))
        if entry.file_size > MOST_FILE_BYTES:
            raise DeskhandError(
                msg("{file} in it is past the limit of {size} MB", file=clip(file, 100), size=MOST_FILE_BYTES // 10**6)
            )
        if not (file.lower().endswith(".zip") and all(map(is_wrapper, folders)) and _is_a_part(file, archive)):
            yield name, archive, entry
        elif depth < _DEEPEST:
            yield from _members(zipfile.ZipFile(io.BytesIO(archive.read(entry))), depth + 1)
        else:
            raise DeskhandError(msg("its archives are nested more than {limit} deep", limit=_DEEPEST))


def _is_a_part(file: str, archive: zipfile.ZipFile) -> bool:
    """An export that was made without folders has its attachments beside its pages."""
    return is_wrapper(file[: -len(".zip")]) or not any(name.endswith(".md") for name in archive.namelist())


def _checked_name(entry: zipfile.ZipInfo) -> str:
    name = _decoded(entry).replace("\\", "/")
    if _UNSAFE.search(name) or stat.S_ISLNK(entry.external_attr >> 16):
        raise DeskhandError(msg("it holds {name}, which could lead out of the inbox", name=repr(clip(name, 100))))
    name = re.sub(r"(?:^|(?<=/))\./|(?<=/)/+", "", name)
    if len(name.encode()) > _PATH_BYTES or any(len(part.encode()) > _NAME_BYTES for part in name.split("/")):
        raise DeskhandError(msg("it holds {name}, a name too long for a file", name=repr(clip(name, 100))))
    return name


def _decoded(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8, and Chinese Windows in GBK, and neither says so."""
    for encoding in () if entry.flag_bits & _UTF_8 else ("utf-8", "gb18030"):
        with contextlib.suppress(UnicodeError):
            return entry.orig_filename.encode("cp437").decode(encoding)
    return entry.orig_filename
