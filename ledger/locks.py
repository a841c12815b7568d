"""Locks between processes. One dies with its holder, and a second caller waits."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from state.config.settings import fingerprint
from state.errors import DeskhandError
from state.i18n import msg


class Locks(Protocol):
    """Named locks between processes."""

    def hold(self, *name: str) -> AbstractContextManager[None]: ...

    def is_held(self, *name: str) -> bool: ...

    def confirm(self, *name: str) -> None:
        """Raise if a lock that this process took has been lost."""


class FileLocks:
    """Locks on one machine, as files in the home.

    A lock's file lasts while it is held. Only its holder deletes it, and a deleted file is no lock.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: dict[Path, os.stat_result] = {}

    def hold(self, *name: str) -> AbstractContextManager[None]:
        return self._holding(self._path(name), blocking=True)

    def is_held(self, *name: str) -> bool:
        path = self._path(name)
        return path.exists() and not self._clear(path)

    def confirm(self, *name: str) -> None:
        path = self._path(name)
        if not _is_at(path, self._held[path]):
            raise DeskhandError(
                msg(
                    "The lock on {name} was deleted from {folder}, so the work has stopped. See `deskhand runs`, "
                    "then `deskhand resume RUN`.",
                    name=" ".join(name),
                    folder=self._folder,
                )
            )

    def sweep(self, most: int | None = None) -> None:
        """Delete the files that nobody holds, such as those of a process that was killed."""
        with suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in islice(entries, most):
                if entry.name.endswith(".lock"):
                    with suppress(OSError):
                        self._clear(Path(entry.path))

    def _path(self, name: tuple[str, ...]) -> Path:
        return self._folder / f"{fingerprint(*name)}.lock"

    def _clear(self, path: Path) -> bool:
        try:
            with self._holding(path, blocking=False):
                return True
        except Timeout:
            return False

    @contextmanager
    def _holding(self, path: Path, blocking: bool) -> Iterator[None]:
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)  # FileLock would make a deleted home again too.
        except FileNotFoundError:
            raise DeskhandError(msg("The home {home} has been deleted or moved.", home=self._folder.parent)) from None
        opened: list[os.stat_result] = []
        # A server takes a lock on one worker thread and releases it on another.
        lock = FileLock(path, thread_local=False, on_acquired=lambda file: opened.append(os.fstat(file)))
        while True:
            with lock.acquire(blocking=blocking):
                if not _is_at(path, file := opened.pop()):
                    continue  # The last holder deleted it after this caller had opened it.
                self._held[path] = file
                try:
                    yield
                finally:
                    self._held.pop(path, None)
                    if os.name != "nt" and _is_at(path, file):  # On Windows, FileLock deletes it.
                        path.unlink(missing_ok=True)
                return


def _is_at(path: Path, file: os.stat_result) -> bool:
    try:
        return os.path.samestat(path.stat(), file)
    except FileNotFoundError:
        return False
