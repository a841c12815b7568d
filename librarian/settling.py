"""Which files in a folder are new and fully written."""

import os
from pathlib import Path

from librarian.foreign import foreign_contents
from librarian.writers import UNFINISHED, Version, has_writer, stand_in_for, version_of

QUIET_SECONDS = 2.0


class Settling:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.handled: dict[Path, Version] = {}
        self.pending: dict[Path, tuple[Version, float]] = {}
        """Each file that is not handled, and since when it has been as it is."""

    def ready(self, now: float) -> dict[Path, Version]:
        found = self.look()
        self.handled = {path: version for path, version in self.handled.items() if found.get(path) == version}
        before, self.pending = self.pending, {}
        for path, version in found.items():
            if path not in self.handled:
                self.pending[path] = before[path] if path in before and before[path][0] == version else (version, now)
        quiet = {path: version for path, (version, since) in self.pending.items() if now - since >= QUIET_SECONDS}
        return {path: version for path, version in quiet.items() if not (stand_in_for(path) or has_writer(path))}

    def look(self) -> dict[Path, Version]:
        """Less empty files, which is how many programs begin one."""
        found = {}
        for folder, subfolders, names in os.walk(self._folder):
            visible = filter(_is_meant_to_stay, subfolders)
            subfolders[:] = [name for name in visible if not foreign_contents(Path(folder, name), in_inbox=True)]
            for path in (Path(folder, name) for name in filter(_is_meant_to_stay, names)):
                if (version := version_of(path)) and version.size:
                    found[path] = version
        return found


def _is_meant_to_stay(name: str) -> bool:
    return not name.startswith((".", "~$")) and not name.lower().endswith((*UNFINISHED, "~"))
