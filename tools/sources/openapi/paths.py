"""Fills in an operation's path, so that no value turns it into the path of something else.

Many servers decode %2F before they route, so each check is made on the path as decoded.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from state.i18n import msg
from tools.contract import InvalidCallError
from tools.policy.provenance import leaves
from tools.sources.openapi.operation import Parameter
from tools.sources.openapi.styles import expanded

VARIABLE = re.compile(r"\{(.*?)\}")
_NEVER_IN_A_PATH = re.compile(r"[\\\x00-\x1f\x7f]")
_FORMAT = r"(?:\.json|\.xml)?"  # Rails and others route /search.json as /search.


class PathTemplate:
    """One path of an API, among all those of its document."""

    def __init__(self, template: str, others: Sequence[str], only_reads: bool) -> None:
        self._template = _routed(template)
        self._others = others
        self._only_reads = only_reads

    def fill(self, values: Mapping[str, tuple[Parameter, Any]]) -> str:
        """`values` is by the name of the tool's argument."""
        written = {each.name: self._written(name, each, value) for name, (each, value) in values.items()}
        path = VARIABLE.sub(lambda variable: written[variable[1]], self._template)
        with_slashes = {f"{{{name}}}" for name, text in written.items() if "/" in unquote(text)}
        if written:
            self._check_route(unquote(path).strip("/"), self._segments_with(with_slashes))
        may_have_slashes = {f"{{{each.name}}}" for each, _ in values.values() if each.slashes != "refused"}
        if with_slashes and len(may_have_slashes) > 1:
            self._check_one_reading(unquote(path).strip("/"), self._segments_with(may_have_slashes))
        return path

    def _written(self, name: str, parameter: Parameter, value: Any) -> str:
        is_plain = parameter.slashes == "plain"
        if value == "" and is_plain and self._only_reads and self._template.endswith(f"/{{{parameter.name}}}"):
            return ""  # The top folder.
        for text in [str(leaf) for _, leaf in leaves(value, keys=True)] or [""]:
            _check_value(name, text, parameter.slashes != "refused")
        return expanded(parameter.name, value, parameter.style, partial(quote, safe=",/" if is_plain else ","))

    def _segments_with(self, variables: Collection[str]) -> set[int]:
        segments = self._template.strip("/").split("/")
        return {index for index, segment in enumerate(segments) if any(each in segment for each in variables)}

    def _check_route(self, path: str, spanning: set[int]) -> None:
        """A path that matches this one whatever the values is no rival: the values did not lead there."""
        unfilled, lowered = VARIABLE.sub("\0", self._template).strip("/"), f"/{path.lower()}/"
        for other in map(_routed, self._others):
            if all(fixed in lowered for fixed in VARIABLE.split(other.lower())[::2]):
                route = re.compile(_pattern(other, spanning) + _FORMAT, re.IGNORECASE)
                if route.fullmatch(path) and not route.fullmatch(unfilled):
                    raise InvalidCallError(
                        msg("These values make the path of another operation, {other}. Check them.", other=other)
                    )

    def _check_one_reading(self, path: str, spanning: set[int]) -> None:
        """Or a rule would judge one value and the server would read another."""
        longest, shortest = (re.fullmatch(_pattern(self._template, spanning, many), path) for many in (".+", ".+?"))
        if longest and shortest and longest.groups() != shortest.groups():
            raise InvalidCallError(
                msg(
                    "With these slashes, {template} can be read in two ways. Check the values.", template=self._template
                )
            )


def _check_value(name: str, text: str, takes_slashes: bool) -> None:
    if _NEVER_IN_A_PATH.search(text):
        raise InvalidCallError(
            msg("{name} is part of a path, so it cannot hold a backslash or a control character.", name=name)
        )
    if "/" in text and not takes_slashes:
        raise InvalidCallError(
            msg("{name} cannot hold a slash, unless the source lists it under `slashes`.", name=name)
        )
    if re.search("%2f|%5c", text, re.IGNORECASE):
        raise InvalidCallError(
            msg("Give {name} as plain text, not URL-encoded. It is encoded when it is sent.", name=name)
        )
    if any(unquote(segment).partition(";")[0].strip() in ("", ".", "..") for segment in text.split("/")):
        raise InvalidCallError(
            msg("{name} is part of a path, so neither it nor a part of it can be empty, . or ..", name=name)
        )


def _routed(template: str) -> str:
    """Some documents tell operations on one path apart by a query or a fragment."""
    return re.split("[?#]", template)[0]


def _pattern(template: str, spanning: Collection[int], many: str = ".+") -> str:
    """A variable in one of the `spanning` segments takes slashes."""
    patterns = []
    for index, segment in enumerate(template.strip("/").split("/")):
        fixed, variable = VARIABLE.split(segment)[::2], f"({many})" if index in spanning else "([^/]+)"
        is_one_value = len(fixed) > 1 and not any(map(str.isalnum, "".join(fixed)))  # Such as {base}...{head}.
        patterns.append(variable if is_one_value else variable.join(map(re.escape, fixed)))
    return "/".join(patterns)
