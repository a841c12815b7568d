"""Tells which notes are private. Whatever sends or shows a note to a model asks here first."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from librarian.files.names import fold
from librarian.note import INBOX, Note

MARK = "private"
"""The property that keeps a note private once it has left a private path."""

_OPENING_BLOCK = re.compile(r"\s*---.*?\n---", re.DOTALL)


class Privacy:
    """The user's rules for private notes.

    A rule counts both as a path and as a tag, unless it starts with #. In doubt, a note is private.
    """

    def __init__(self, rules: Sequence[str], library: Path, inbox: Path | None = None) -> None:
        self._roots = library, inbox or library
        self._paths = [_path_rule(rule) for rule in rules if not rule.startswith("#")]
        tags = "|".join(re.escape(fold(rule.strip("#/"))) for rule in rules)
        self._inline_tag = re.compile(rf"(?<![a-z\d&/])#(?:{tags})(?![a-z\d_-])")
        self._loose_tag = re.compile(rf"(?<![\w-])(?:{tags})(?![\w-])")
        self._has_rules = bool(rules)

    def __bool__(self) -> bool:
        return self._has_rules

    def hides_path(self, name: str) -> bool:
        """For a note's name or a topic. A relative rule matches at any depth, and covers all that is below it."""
        if not self._paths:
            return False
        root, relative = self._roots[name.startswith(INBOX)], name.removeprefix(INBOX)
        # The root's own name counts, as in the rule "inbox/medical". The folders above it do not.
        near, whole = fold(f"/{root.name}/{relative}/"), fold(f"{root.as_posix()}/{relative}/")
        return any(_covers(rule, whole if absolute else near) for rule, absolute in self._paths)

    def hides(self, note: Note) -> bool:
        return self._has_rules and (self.hides_path(note.name) or self.hides_anywhere(note))

    def hides_anywhere(self, note: Note) -> bool:
        """Whether the note's own text makes it private, so that it stays so when it moves."""
        if not self._has_rules:
            return False
        if fold(str(note.front.get(MARK))) in ("true", "yes") or self.hides_tags(note.tags):
            return True
        if self._inline_tag.search(fold(note.front.source + note.body)):
            return True
        if note.front.patchable and all(note.front.get(key) is not None for key in _tag_keys(note)):
            return False
        # Properties that could not be parsed may hold the tag all the same.
        unparsed = note.front.source or "".join(_OPENING_BLOCK.findall(note.body)[:1])
        return bool(self._loose_tag.search(fold(unparsed)))

    def hides_tags(self, tags: Iterable[str]) -> bool:
        return self._has_rules and any(self._loose_tag.search(fold(tag)) for tag in tags)

    def public(self, notes: Iterable[Note]) -> list[Note]:
        return [note for note in notes if not self.hides(note)]


def _tag_keys(note: Note) -> set[str]:
    return {"tags", "tag"} & {key.lower() for key in note.front.values}


def _path_rule(rule: str) -> tuple[str, bool]:
    """The rule with no slash at either end, and whether it names a place on the disk."""
    path = Path(rule.removeprefix(INBOX).replace("\\", "/")).expanduser()
    on_disk = path.is_absolute() and len(path.parts) > 2 and Path(*path.parts[:2]).exists()
    text = (path.resolve() if on_disk else path).as_posix()
    return fold(text).strip("/").removeprefix("**/").removesuffix("/**").removesuffix("/*"), on_disk


def _covers(rule: str, path: str) -> bool:
    path = f"/{path}"
    return f"/{rule}/" in path or f"/{rule}.md/" in path or fnmatchcase(path, f"*/{rule}/*")
