"""A desk's first config, as `deskhand desk new` writes it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from state.actions import Level
from state.errors import UsageError
from state.i18n import join, msg
from state.runs import OWNER
from state.text.validation_errors import suggest
from tools.sources import tool_names

_NAME = re.compile(r"\w[\w-]{0,63}")


@dataclass
class DeskDraft:
    """A desk's generated config, with the variables that it needs and the tools that were left out."""

    name: str
    title: str
    source: dict[str, Any] = field(default_factory=dict)
    tools: dict[str, dict[str, Any]] = field(default_factory=dict)
    variables: list[str] = field(default_factory=list)
    addresses: dict[str, str] = field(default_factory=dict)  # What the document gives for some of those.
    left_out: dict[str, str] = field(default_factory=dict)

    @classmethod
    def named(cls, name: str | None, title: str) -> "DeskDraft":
        name = name or "_".join(re.findall(r"\w+", title.lower()))[:40] or "api"
        if not _NAME.fullmatch(name):
            raise UsageError(
                msg("{name} cannot be a desk's name. Use up to 64 letters, digits, _ and -.", name=repr(name))
            )
        return cls(name, title or name)

    def reference(self, purpose: str, documented: str = "") -> str:
        """The desk's name leads, so that a document cannot ask for a variable that holds another secret."""
        name = self.name.encode("punycode").decode()  # Two Chinese names must not give one variable.
        stem = re.sub(r"[^A-Z0-9]+", "_", f"DESK_{name}_{purpose}".upper())
        self.variables += [] if stem in self.variables else [stem]
        if "://" in documented:
            self.addresses[stem] = documented
        return f"${{{stem}}}"

    def choose(self, own_names: Collection[str], only: Sequence[str]) -> dict[str, str]:
        """From a source's own name to the desk's, for each tool that matches a pattern, if there are any."""
        names = tool_names(own_names)
        wanted = set() if only else set(names)
        for pattern in only:
            found = {own for own, name in names.items() if _matches(own, pattern) or _matches(name, pattern)}
            if not found:
                advice = suggest(pattern, names.values()) or msg(" Try a pattern, such as '*order*'.")
                raise UsageError(
                    msg(
                        "{title} has no tool that matches {pattern}.{advice}",
                        title=self.title,
                        pattern=pattern,
                        advice=advice,
                    )
                )
            wanted |= found
        uses = Counter(names.values())
        for own, name in names.items():
            if own in wanted and uses[name] > 1:
                self.left_out[own] = msg("another tool would also be named {name}. Give each an ASCII name.", name=name)
        return {own: name for own, name in names.items() if own in wanted and uses[name] == 1}

    def add(self, tool: str, level: Level) -> None:
        self.tools[tool] = {"level": level.value} | ({"enabled": False} if level == Level.IRREVERSIBLE else {})

    def desk(self) -> dict[str, Any]:
        if not self.tools:
            causes = join("", (" " + tool + ": " + cause for tool, cause in self.left_out.items()))
            raise UsageError(
                msg("{title} has no operation that can be a tool.{causes}", title=self.title, causes=causes)
            )
        return {
            "description": f"Works with {self.title}.",
            "roles": [OWNER],  # Until its tools are bound to the caller, they reach every record that the key can.
            "sources": [self.source],
            "tools": self.tools,
        }


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower(), pattern.lower())
