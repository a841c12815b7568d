"""Small edits to a text or to a file's bytes."""

from collections.abc import Iterable

Splice = tuple[int, int, str]
"""The text that takes the place of a stretch of characters."""
Patch = tuple[Splice, ...]
"""Splices of bytes, in order. Each byte is told as its Latin-1 character."""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts, read = [], 0
    for start, end, new in sorted(splices):
        parts += [text[read:start], new]
        read = end
    return "".join([*parts, text[read:]])


def patched(data: bytes, patch: Patch) -> bytes:
    return spliced(data.decode("latin-1"), patch).encode("latin-1") if patch else data
