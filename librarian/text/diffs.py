"""Differences between two lists of lines, in bounded time."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from state.i18n import join, msg

Opcode = tuple[Literal["replace", "delete", "insert", "equal"], int, int, int, int]

_MAX_PAIRS = 4_000_000
_MAX_DIFF_LINES = 400


class Comparison(SequenceMatcher[str]):
    """A line diff in bounded time. difflib is quadratic at worst, so a vast changed middle is one replacement."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        start = _shared_start(old, new)
        tail = _shared_start(old[start:][::-1], new[start:][::-1])
        old_end, new_end = len(old) - tail, len(new) - tail
        middle: list[Opcode] = [("replace", start, old_end, start, new_end)]
        if (old_end - start) * (new_end - start) <= _MAX_PAIRS:
            steps = SequenceMatcher(None, old[start:old_end], new[start:new_end]).get_opcodes()
            middle = [(tag, a + start, b + start, c + start, d + start) for tag, a, b, c, d in steps]
        self._steps: list[Opcode] = [("equal", 0, start, 0, start)] if start else []
        self._steps += middle
        if tail:
            self._steps.append(("equal", old_end, len(old), new_end, len(new)))

    def get_opcodes(self) -> list[Opcode]:
        return list(self._steps)


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def unified_diff(old_name: str, old_text: str, new_name: str, new_text: str) -> str:
    """Empty if the two differ only in line ends and the spaces before them."""
    old, new = ([line.rstrip() for line in text.rstrip().split("\n")] for text in (old_text, new_text))
    if old == new:
        return ""
    lines = ["--- " + old_name, "+++ " + new_name]
    for hunk in Comparison(old, new).get_grouped_opcodes(2):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@")
        for tag, a, b, c, d in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in old[a:b]]
            lines += [f"+{line}" for line in new[c:d] if tag != "equal"]
    if more := len(lines[_MAX_DIFF_LINES:]):
        lines[_MAX_DIFF_LINES:] = [msg("… and {count:,} more lines of differences", count=more)]
    return join("\n", lines)
