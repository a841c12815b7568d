"""Writes YAML that is easy to read: a short list or mapping on one line, and a text of many lines as a block."""

import io
import sys
from collections.abc import Mapping
from typing import Any

import yaml

from state.yaml_files.load import TAG, type_of

LONGEST_INLINE = 80


def dump(entries: Mapping[Any, Any], is_nested: bool = False) -> str:
    """One entry after another. At the top of a file, even a short value is spread over lines."""
    node = _Dumper(io.StringIO(), sort_keys=False).represent_data(dict(entries))
    for outer in (node, *(value for _, value in node.value if not is_nested)):
        if isinstance(outer, yaml.CollectionNode):
            outer.flow_style = False
    return str(yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=sys.maxsize))


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_data(self, data: Any) -> Any:
        if isinstance(data, str):
            return yaml.ScalarNode(f"{TAG}str", str(data), style=_style(data))
        node = super().represent_data(data)
        if isinstance(node, yaml.CollectionNode):
            shown = str(data)  # On one line, a line break or a ${NAME} would need quotes.
            node.flow_style = len(shown) <= LONGEST_INLINE and "\\n" not in shown and "${" not in shown
        return node


def _style(text: str) -> str | None:
    if text.isprintable():
        return None if type_of(text) == "str" else "'"
    # A block that ends in an empty line would take in the empty lines after it.
    is_block = text.replace("\n", "").isprintable() and not text[0].isspace() and not text.endswith("\n\n")
    return "|" if is_block else '"'
