"""Folders that belong to another program. What they hold is no note, topic or link, and is never moved."""

import os
import re
from pathlib import Path

from state.i18n import msg

_PACKAGES, _CACHE, _SYSTEM = msg("installed packages"), msg("a program's cache"), msg("the system's own files")
_BY_NAME = {
    **dict.fromkeys(["node_modules", "bower_components", "site-packages"], _PACKAGES),
    **dict.fromkeys(["__pycache__", "@eadir"], _CACHE),
    **dict.fromkeys(["__macosx", "lost+found", "system volume information"], _SYSTEM),
    **dict.fromkeys(["$recycle.bin", "#recycle", "@recycle"], msg("deleted files")),
    **dict.fromkeys(["#snapshot", "@recently-snapshot"], msg("a file server's snapshots")),
}
_BY_CONTENT = {"pyvenv.cfg": _PACKAGES, "conda-meta": _PACKAGES, "cachedir.tag": _CACHE}
_BUNDLES = (".scriv", ".xcodeproj", ".xcassets", ".photoslibrary", ".dtbase2")
_VERSION_CONTROL = frozenset([".git", ".hg", ".svn"])
_MANIFEST = re.compile(
    r"(?:package|composer|deno)\.json|(?:pyproject|cargo)\.toml|setup\.py|go\.mod|pom\.xml|build\.gradle(?:\.kts)?"
    r"|gemfile|mix\.exs|pubspec\.yaml|package\.swift|cmakelists\.txt|.+\.(?:sln|csproj|cabal|gemspec)"
)
_BUILT = re.compile(r"src|node_modules|go\.sum|.+\.lock|.+-lock\.(?:json|yaml)")
_SOURCE = re.compile(r"src|.+\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|c|cc|cpp|h|cs|rb|php|swift|lua)")


def foreign_contents(folder: Path, in_inbox: bool) -> str | None:
    """What `folder` holds, such as "installed packages", if it is another program's.

    Ask only about folders below the library or the inbox: either may itself be a repository.
    """
    name = folder.name.lower()
    if name in _BY_NAME:
        return _BY_NAME[name]
    if name in ("bak", "version-files") and folder.parent.name.lower() == "logseq":
        return msg("Logseq's backups")
    try:
        entries = {entry.lower() for entry in os.listdir(folder)}  # noqa: PTH208 - No Path is needed for each entry.
    except (OSError, ValueError):
        return None
    if name == "logseq" and "config.edn" in entries and not any(entry.endswith(".md") for entry in entries):
        return msg("Logseq's settings and backups")
    if name.endswith(_BUNDLES) or (name.endswith(".app") and "contents" in entries):
        return msg("an application's files")
    if _is_checkout(entries, in_inbox):
        return msg("a code checkout")
    return next((contents for marker, contents in _BY_CONTENT.items() if marker in entries), None)


def _is_checkout(entries: set[str], in_inbox: bool) -> bool:
    """A topic may be a repository of notes, or keep a sample of code, so in the library it takes more to tell."""

    def has(pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(entry) for entry in entries if not entry.endswith(".md"))

    if not entries.isdisjoint(_VERSION_CONTROL):
        return in_inbox or has(_MANIFEST) or (has(_SOURCE) and not _is_mostly_notes(entries))
    return has(_MANIFEST) and (has(_BUILT) or (in_inbox and (has(_SOURCE) or "readme.md" in entries)))


def _is_mostly_notes(entries: set[str]) -> bool:
    notes = sum(entry.endswith(".md") and entry != "readme.md" for entry in entries)
    return notes > sum(bool(_SOURCE.fullmatch(entry)) for entry in entries)


class ForeignFolders:
    """Tells which folders belong to another program, and caches each answer. Paths are absolute."""

    def __init__(self, top: Path, library: Path, inbox: Path | None) -> None:
        """`top` is the vault that the library is in."""
        self._inbox = inbox
        own = [top, library, inbox or library]
        self._known: dict[Path, str | None] = dict.fromkeys([*own, *(above for each in own for above in each.parents)])

    def contents(self, folder: Path) -> str | None:
        """As `foreign_contents`, for the folder or any that it is in."""
        if folder not in self._known and folder != folder.parent:
            in_inbox = self._inbox is not None and folder.is_relative_to(self._inbox)
            self._known[folder] = self.contents(folder.parent) or foreign_contents(folder, in_inbox)
        return self._known.get(folder)
