"""The backup's format: a zip file with the home's files, and a manifest that lists them all."""

import os
import shutil
import time
import zlib
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel

from state.errors import DeskhandError
from state.i18n import msg, unless_changed

MANIFEST = "manifest.json"
_FILES = "home/"


class ManifestEntry(BaseModel):
    """One file's time and mode in the manifest."""

    modified_ns: int  # Undo compares it, and a zip file keeps only every other second.
    executable: bool


class Manifest(BaseModel):
    """A backup's format version, date and list of files."""

    format: Literal[1]
    made_at: float
    files: dict[str, ManifestEntry]


def write_archive(target: BinaryIO, files: Mapping[str, Path]) -> Manifest:
    manifest = Manifest(format=1, made_at=time.time(), files={})
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for name, path in files.items():
            status = path.stat()
            archive.write(path, _FILES + name)
            manifest.files[name] = ManifestEntry(
                modified_ns=status.st_mtime_ns, executable=bool(status.st_mode & 0o100)
            )
        archive.writestr(MANIFEST, manifest.model_dump_json())
    return manifest


def extract_archive(source: Path, folder: Path) -> Manifest:
    """Every file is checked against its checksum, and is private to the user."""
    try:
        with ZipFile(source) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            for name, entry in manifest.files.items():
                _extract(archive, name, entry, folder)
    # What zipfile raises depends on which byte is wrong.
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OverflowError) as error:
        cause = unless_changed(str(error), str(error).partition("\n")[0].rstrip("."))
        raise DeskhandError(
            msg(
                "{source} is damaged, or is not a backup that this Deskhand can read: {cause}.",
                source=source,
                cause=cause,
            )
        ) from error
    return manifest


def _extract(archive: ZipFile, name: str, entry: ManifestEntry, folder: Path) -> None:
    parts = PureWindowsPath(name)  # It knows the separators and roots of every platform.
    if parts.anchor or ".." in parts.parts:
        raise ValueError(msg("{name} would land outside the home", name=name))
    for parent in reversed(Path(name).parents):
        (folder / parent).mkdir(mode=0o700, exist_ok=True)
    path = folder / name
    path.touch(mode=0o700 if entry.executable else 0o600, exist_ok=False)
    with archive.open(_FILES + name) as stored, path.open("wb") as file:
        shutil.copyfileobj(stored, file)
        file.flush()
        os.fsync(file.fileno())
    os.utime(path, ns=(entry.modified_ns, entry.modified_ns))
