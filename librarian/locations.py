"""Turns the name of a note, such as "git/a.md" or "inbox:a.md", into its path, and back."""

import os
from pathlib import Path

from librarian.files.disk import as_native, as_text
from librarian.files.names import fold
from librarian.note import INBOX
from librarian.subfolders import is_subfolder
from state.errors import DeskhandError, UsageError
from state.i18n import msg


class Locations:
    """Where a library and its inbox are. It reads no note."""

    def __init__(self, library: Path, inbox: Path | None) -> None:
        if inbox == library:
            raise UsageError(
                msg(
                    "The inbox and the library are both {library}. Use a subfolder as the inbox.",
                    library=as_text(library),
                )
            )
        self.library = library
        self.inbox = inbox
        self._roots = [f"{as_text(root.as_posix())}/" for root in (library, inbox or library)]

    def path(self, name: str) -> Path:
        """Where a note or a topic is, or would be. Refuses a name that could lead anywhere else."""
        root, other = (self.inbox, self.library) if name.startswith(INBOX) else (self.library, self.inbox)
        if root is None:
            raise DeskhandError(msg("{name} is an inbox note, but no inbox is set.", name=name))
        parts = (name[:-1] if is_subfolder(name) else name).removeprefix(INBOX).split("/")
        if "\0" in name or any(not part or part[0] == "." or _is_windows_path(part) for part in parts):
            raise DeskhandError(
                msg("{name} is not allowed: use a relative path with no part that starts with a dot.", name=repr(name))
            )
        place, foreign = str(root), fold(str(other))
        for part in parts:
            place = f"{place}{os.sep}{as_native(part)}"
            if os.path.islink(place):  # noqa: PTH114 - Path.is_symlink raises on a folder that is closed to us.
                raise DeskhandError(
                    msg("{name} is not allowed: {part} is a symbolic link.", name=name, part=as_text(part))
                )
            if fold(place) == foreign:
                if name.startswith(INBOX):
                    raise DeskhandError(msg("{name} is not allowed: {part} is the library.", name=name, part=part))
                raise DeskhandError(msg("{name} is not allowed: {part} is the inbox.", name=name, part=part))
        return Path(place)

    def location(self, name: str) -> str:
        """The absolute path of a trusted name, as text with forward slashes."""
        return self._roots[name.startswith(INBOX)] + name.removeprefix(INBOX)

    def name_at(self, location: str) -> str | None:
        """The reverse of `location`. None for a path in neither folder."""
        starts = {self._roots[1]: INBOX, self._roots[0]: ""}
        root = max(filter(location.startswith, starts), key=len, default=None)
        return None if root is None else starts[root] + location.removeprefix(root)


def _is_windows_path(part: str) -> bool:
    return os.name == "nt" and ("\\" in part or ":" in part)
