"""Collects what a plan does to files, and puts it in the order that a change needs."""

from collections.abc import Iterable

from librarian.changes.journal import Content, Edit, FileChange
from librarian.files.disk import digest_of


class ChangeBuilder:
    """Builds a `FileChange` from writes, copies and removals. Paths are absolute."""

    def __init__(self) -> None:
        self._writes: dict[str, tuple[str, Content, str]] = {}
        self._removals: list[str] = []
        self._before: dict[str, str] = {}
        self.lineage: dict[str, str] = {}
        """For each new hash of a note whose words stay the same, its old one."""

    def __contains__(self, path: str) -> bool:
        return path in self._writes

    def digest_before(self, path: str) -> str | None:
        """The hash of the bytes that have been planned on."""
        return self._before.get(path)

    def write(self, path: str, source: str, data: bytes, content: Content | None = None, same: bool = True) -> None:
        """Make `path` from `source`, which holds `data` and may be the same file."""
        content = content or Content()
        before, after = digest_of(data), digest_of(content.render(data))
        self._before[source] = before
        if (path, after) != (source, before):
            self._writes[path] = source, content, after
        if same and after != before:
            self.lineage[after] = before

    def copy(self, path: str, source: str, digest: str) -> None:
        """As `write`, for bytes that stay as they are and so need not be read."""
        self._before[source] = digest
        self._writes[path] = source, Content(), digest

    def create(self, path: str, text: str) -> None:
        self._writes[path] = path, Content(head=text, encoding="utf-8"), digest_of(text.encode())

    def remove(self, path: str, digest: str) -> None:
        self._before[path] = digest
        self._removals.append(path)

    def rely_on(self, path: str, digest: str) -> None:
        self._before.setdefault(path, digest)

    def change(self, awaited: Iterable[str] = ()) -> FileChange:
        # New files come first, so that no link is ever rewritten to a file that is not there yet.
        written = sorted(self._writes, key=lambda path: path in self._before)
        sources = dict.fromkeys(source for source, _, _ in self._writes.values())
        kept = [path for path in sources if path not in self._writes and path not in self._removals]
        position = {path: at for at, path in enumerate([*written, *kept, *self._removals])}
        edits = []
        for path in written:
            source, content, after = self._writes[path]
            content = content.model_copy(update={"source": position[source] - len(position)})
            edits.append(Edit(path=path, before=self._before.get(path), after=after, content=content))
        edits += [Edit(path=path, before=self._before[path], after=self._before[path]) for path in kept]
        edits += [Edit(path=path, before=self._before[path]) for path in self._removals]
        unchanged = {path: digest for path, digest in self._before.items() if path not in position}
        return FileChange(edits=tuple(edits), unchanged=unchanged, awaited=tuple(awaited))
