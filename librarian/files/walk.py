"""Lists a folder at any depth, less hidden names and other programs' folders, and follows no symbolic link."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from librarian.files.disk import as_path, as_text
from librarian.foreign_folders import ForeignFolders
from librarian.note import INBOX
from state.errors import UsageError
from state.i18n import msg


@dataclass
class Scan:
    """The files and folders that a walk found, and the folders that it could not open."""

    files: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    closed: dict[str, str] = field(default_factory=dict)
    """Folders that were not listed, with the cause."""


def scan_folder(root: Path, prefix: str, leave_out: Path | None, foreign: ForeignFolders) -> Scan:
    scan, pending = Scan(), [(str(root), prefix)]
    while pending:
        folder, start = pending.pop()
        try:
            entries = [(entry, entry.is_dir(follow_symlinks=False)) for entry in os.scandir(folder)]
        except OSError as error:
            if start != prefix:
                scan.closed[start[:-1]] = msg("it is a folder that cannot be opened ({reason})", reason=error.strerror)
            elif prefix or not isinstance(error, FileNotFoundError):  # The first filing makes a new library.
                raise UsageError(
                    msg("Cannot open the folder {root}: {reason}.", root=as_text(root), reason=error.strerror)
                ) from error
            continue
        for entry, is_folder in entries:
            name = start + as_text(entry.name)
            if entry.name.startswith(".") or (not prefix and name.startswith(INBOX)):
                continue
            if not is_folder:
                scan.files.append(name)
            elif as_path(entry.path) == leave_out:
                continue
            elif contents := foreign.contents(Path(entry.path)):
                scan.closed[name] = msg("it is a folder that holds {contents}, not notes", contents=contents)
            else:
                scan.folders.append(name)
                pending.append((entry.path, f"{name}/"))
    scan.files.sort()
    scan.folders.sort()
    return scan
