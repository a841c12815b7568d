"""Loads a desk's own tools. A source is loaded once a process, and its libraries only when its desk is used."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from state.config.settings import fingerprint
from state.config.sources import McpSource, OpenApiSource, PythonSource, Source, SqlSource
from state.errors import UsageError
from state.i18n import msg
from tools.sources.config_location import ConfigLocation

if TYPE_CHECKING:
    from tools.sources.base import SchemaTool, SourceTools

KINDS = {PythonSource: "python", SqlSource: "sql", OpenApiSource: "openapi", McpSource: "mcp"}
LONGEST_NAME = 64


def tool_name(written: str) -> str:
    """Model endpoints take no other characters in a name."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", written)[:LONGEST_NAME]


def tool_names(names: Collection[str], prefix: str = "") -> dict[str, str]:
    """Long names that would be cut to the same one end in a hash instead."""
    cut = Counter(tool_name(prefix + name) for name in names)

    def distinct(whole: str) -> str:
        name = tool_name(whole)
        return f"{name[:-7]}_{fingerprint(whole)[:6]}" if cut[name] > 1 and len(whole) > LONGEST_NAME else name

    return {name: distinct(prefix + name) for name in names}


class LoadedSource:
    """One entry of a desk's `sources`, with the tools that it gave."""

    def __init__(self, source: Source, place: ConfigLocation) -> None:
        self.place = place
        self.kind = KINDS[type(source)]
        self.kit: SourceTools = import_module(f"tools.sources.{self.kind}.source").load(source, place)
        self._own_names = defaultdict(list)
        for own, name in tool_names(self.kit.makers, source.prefix).items():
            self._own_names[name].append(own)
        self.names = self._own_names.keys()
        self._made: dict[str, SchemaTool] = {}

    def tool(self, name: str) -> "SchemaTool":
        if name not in self._made:
            own, *others = self._own_names[name]
            if others:
                raise self.place.wrong(msg("two of its tools would both be named {name}. Rename one.", name=name))
            try:
                tool = self.kit.makers[own]()
            except UsageError as error:
                raise self.place.wrong(f"{name}: " + str(error)) from error
            tool.name = name
            self._made[name] = tool
        return self._made[name]

    def summary(self, name: str) -> str:
        """What a tool is for, or why it cannot be used."""
        own = self._own_names[name][0]
        try:
            return self.kit.summaries[own] if own in self.kit.summaries else self.kit.makers[own]().description
        except UsageError as error:
            return msg("Cannot be used: {error}", error=error)


_loaded: dict[tuple[ConfigLocation, str], LoadedSource] = {}
_loading: dict[tuple[ConfigLocation, str], threading.Lock] = {}


def load(source: Source, place: ConfigLocation) -> LoadedSource:
    """A failure is not cached, so a source that comes back is used."""
    key = (place, repr(source))
    with _loading.setdefault(key, threading.Lock()):
        if key not in _loaded:
            _loaded[key] = LoadedSource(source, place)
        return _loaded[key]


def unload(config: Path) -> None:
    """Close and forget the sources of a config that is no longer used, such as an eval's."""
    for key in [key for key in _loading if key[0].config == config]:
        del _loading[key]
        if source := _loaded.pop(key, None):
            source.kit.close()
