"""Where each index is kept: in the home, one folder for each user, library and desk."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from state.config.settings import Settings, fingerprint

Kind = Literal["memories", "archive", "notes", "inbox", "tools"]


class IndexLocation(NamedTuple):
    """One index's kind and name, which give its folder."""

    kind: Kind
    name: str

    def folder(self, settings: Settings) -> Path:
        return settings.home / "index" / self.kind / fingerprint(self.name)

    def make(self, settings: Settings) -> Path:
        folder = settings.folder(*self.folder(settings).relative_to(settings.home).parts)
        if self.kind == "notes" and not (folder / "library").exists():
            (folder / "library").write_bytes(os.fsencode(self.name))
        return folder

    def has_vectors(self, settings: Settings) -> bool:
        return any(self.folder(settings).glob("*/vectors.sqlite"))


def known_libraries(settings: Settings) -> list[Path]:
    """The library in the settings, and those that have been searched or indexed."""
    marked = (Path(os.fsdecode(mark.read_bytes())) for mark in sorted(settings.home.glob("index/notes/*/library")))
    named = dict.fromkeys([settings.config.notes.library, *marked])
    return [library for library in named if library and library.is_absolute() and library.is_dir()]
