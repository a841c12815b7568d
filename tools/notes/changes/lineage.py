"""Keeps a note's identity when Deskhand rewrites its links or its properties."""

import contextlib
from collections.abc import Mapping
from pathlib import Path


class Lineage:
    """The map from a note's current hash to its first.

    One line for each such edit: the note's new hash, then its first. Writers hold the library's lock.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._first: dict[str, str] = {}
        self._read = 0

    def identity(self, digest: str) -> str:
        with contextlib.suppress(FileNotFoundError):
            if self._file.stat().st_size > self._read:
                self._catch_up()
        return self._first.get(digest, digest)

    def record(self, edits: Mapping[str, str]) -> None:
        if lines := "".join(f"\n{after} {self.identity(before)}\n" for after, before in edits.items()):
            with self._file.open("ab") as file:
                file.write(lines.encode())

    def _catch_up(self) -> None:
        with self._file.open("rb") as file:
            file.seek(self._read)
            whole = file.read().rpartition(b"\n")[0]
        self._read += len(whole) + bool(whole)
        for line in whole.decode(errors="replace").split("\n"):
            after, _, first = line.partition(" ")
            if len(after) == len(first):  # A crash may have cut a line short.
                self._first.setdefault(after, first)
