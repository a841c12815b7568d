"""Writes a file so that it appears whole or not at all."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_write(
    path: Path, *, draft: Path | None = None, rename: Callable[[Path, Path], object] = Path.replace, sync: bool = True
) -> Iterator[BinaryIO]:
    """Gives a draft that only its owner can read, and renames it to `path` if the block ends well.

    A `draft` of your own must be on the same file system. `sync` guards against a power cut; a cache needs none.
    """
    draft = draft or path.with_name(f"{os.urandom(16).hex()}.tmp")
    discard(draft)  # A crash may have left one.
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        rename(draft, path)
    finally:
        discard(draft)


def discard(path: Path) -> None:
    # Looking first, because a read-only drive refuses to unlink even what is not there.
    if os.path.lexists(path):
        unlink(path)


def unlink(path: Path) -> None:
    if sys.platform == "win32":  # It refuses to delete a read-only file.
        path.chmod(stat.S_IWRITE)
    path.unlink()
