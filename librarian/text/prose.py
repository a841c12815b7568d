"""Tells a note's prose from its code, where nothing is a link or a tag."""

import re
from bisect import bisect_right
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAY_HOLD_CODE = re.compile(r"`|~~~|    |\t|<code|<pre")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")
_SPAN = re.compile(r"\\.|(?<!`)(`++)(?:.*?(?<!`)\1(?!`))?|<(code|pre)\b[^<>]*+>(?:(?!<\2).)*?</\2>", re.DOTALL)


class CodeRegions:
    """The positions in `text` that lie in a code block or span. The body begins at `start`."""

    def __init__(self, text: str, start: int = 0) -> None:
        self._edges: list[int] = []
        if not _MAY_HOLD_CODE.search(text, start):
            return
        lines = list(accumulate(map(len, _LINE.findall(text, start)), initial=start))
        blocks = [(token.type, token.map) for token in _block_parser().parse(text[start:]) if token.map]
        code = {ends[0] for kind, ends in blocks if kind in ("fence", "code_block")}
        # A span ends with its paragraph at the latest.
        for first, last in pairwise(sorted({line for _, ends in blocks for line in ends})):
            if first in code:
                self._edges += [lines[first], lines[last]]
            else:
                spans = _SPAN.finditer(text, lines[first], lines[last])
                self._edges += [edge for span in spans if span.lastindex for edge in span.span()]

    def __contains__(self, position: int) -> bool:
        return bisect_right(self._edges, position) % 2 == 1


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table").disable("inline")
