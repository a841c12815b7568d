"""Reads YAML with the types of version 1.2, in which `no` and `12:30` are text and `010` is ten.

PyYAML's own loaders follow version 1.1, and silently keep the last of two equal keys.
"""

import re
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from yaml.composer import Composer, ComposerError
from yaml.constructor import ConstructorError, SafeConstructor
from yaml.resolver import Resolver

from state.errors import UsageError
from state.i18n import msg
from state.text.lists import all_of

# The C parser is absent from some builds.
FAST_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
TAG = "tag:yaml.org,2002:"
_TYPED = re.compile(
    r"(?P<bool>true|True|TRUE|false|False|FALSE)"
    r"|(?P<int>[-+]?(?:[0-9][0-9_]*|0b[01][01_]*|0o[0-7][0-7_]*|0x[0-9a-fA-F][0-9a-fA-F_]*))"
    r"|(?P<float>[-+]?(?:(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]+)?"
    r"|\.(?:inf|Inf|INF))|\.(?:nan|NaN|NAN))"
)
_AS_IN_1_1 = ("null", "merge", "timestamp")
_SECTIONS = all_of(["notes:", "desks:"])


def read_yaml(path: Path, example: str = _SECTIONS, as_text: Collection[str] = ()) -> dict[str, Any]:
    """A file's mapping, which is empty if there is no file. `example` names some keys, for the error."""
    try:
        content = path.read_bytes() if path.exists() else b""
        written = load(content, as_text)
    except yaml.MarkedYAMLError as error:
        last = len(content.splitlines())  # The C parser puts the end of a file on a line of its own.
        mark = error.problem_mark
        where = msg("{path}, line {line}", path=path, line=min(mark.line + 1, last)) if mark else path
        raise UsageError(
            msg("{where}: this is not valid YAML: {problem}.", where=where, problem=error.problem)
        ) from error
    except yaml.YAMLError as error:
        raise UsageError(msg("{path} is not UTF-8 text. Save it as UTF-8.", path=path)) from error
    except OSError as error:
        raise UsageError(msg("Cannot read {path}: {cause}.", path=path, cause=error.strerror)) from error
    if not isinstance(written, dict | None):
        raise UsageError(msg("{path} should be a mapping with keys such as {example}.", path=path, example=example))
    return written if written is not None else {}


def load(source: str | bytes, as_text: Collection[str] = ()) -> Any:
    """Values of the types in `as_text`, such as "timestamp", stay as they are written. Raises YAMLError."""
    return _Loader(parse(source), as_text).get_single_data()


def parse(source: str | bytes) -> list[Any]:
    """The parser's events."""
    try:
        return list(yaml.parse(source, FAST_PARSER))
    except yaml.MarkedYAMLError:
        # Each parser refuses a little valid YAML: the C one "\ud83d", and the Python one `[a?b]`.
        with suppress(yaml.YAMLError):
            return list(yaml.parse(source, yaml.BaseLoader))
        raise


def type_of(plain: str) -> str:
    """What a value without quotes is read as."""
    if typed := _TYPED.fullmatch(plain):
        return str(typed.lastgroup)
    rules = Resolver.yaml_implicit_resolvers.get(plain[:1], ())
    kinds = (tag.removeprefix(TAG) for tag, pattern in rules if pattern.match(plain))
    return next((kind for kind in kinds if kind in _AS_IN_1_1), "str")


class _Loader(Composer, SafeConstructor, Resolver):
    """Builds values from events in Python, because the C composer crashes on very deep nesting."""

    def __init__(self, events: Iterable[Any], as_text: Collection[str]) -> None:
        for base in (Composer, SafeConstructor, Resolver):
            base.__init__(self)
        self._events, self._as_text = deque(events), as_text

    def check_event(self, *kinds: type) -> bool:
        return isinstance(self._events[0], kinds)

    def peek_event(self) -> Any:
        return self._events[0]

    def get_event(self) -> Any:
        return self._events.popleft()

    def resolve(self, kind: type, value: Any, implicit: Any) -> str:
        if kind is not yaml.ScalarNode:
            return TAG + ("map" if kind is yaml.MappingNode else "seq")
        found = type_of(value) if implicit[0] else "str"
        return TAG + ("str" if found in self._as_text else found)

    def compose_node(self, parent: Any, index: Any) -> Any:
        if not self.check_event(yaml.AliasEvent):  # An anchor's name may be used again.
            self.anchors.pop(self.peek_event().anchor, None)
        return super().compose_node(parent, index)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if (key.tag, key.value) in seen:
                raise ComposerError(problem=msg("{key} is there twice", key=key.value), problem_mark=key.start_mark)
            seen.add((key.tag, key.value))
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except ValueError as error:  # Such as the date 2024-13-01.
            raise ConstructorError(problem=str(error), problem_mark=node.start_mark) from error

    def _integer(self, node: yaml.ScalarNode) -> int:
        digits = node.value.replace("_", "")
        return int(digits, 10 if digits.lstrip("+-").isdigit() else 0)

    yaml_constructors = SafeConstructor.yaml_constructors | {f"{TAG}int": _integer}
