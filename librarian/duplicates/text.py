"""Tells whether one note holds another's text. White space is ignored only where it means nothing."""

import re
import unicodedata
from collections.abc import Iterator
from textwrap import dedent

from librarian.note import Note
from state.text.chinese import CHINESE

DISTINCTIVE_WORDS = 6
"""Fewer words than this, such as "milk" or "TODO", turn up in unrelated notes by chance."""
_FENCE = re.compile(r"[\s>]*(?:[-*+] )?(`{3,}(?=[^`]*$)|~{3,})")

_MOST_PLACES = 8  # A log may repeat a passage thousands of times.
_WIDE = f"{CHINESE}\u3001-\u30ff\uff01-\uff0f\uff1a-\uff20"
_SPACE_BY_WIDE = re.compile(f" (?:(?=[{_WIDE}])|(?<=[{_WIDE}] ))")
_WORD = re.compile(f"[{CHINESE}]{{1,2}}|[^\\W{CHINESE}]+")
_INDENT = re.compile(r"[ \t]*(?:>[ \t]*)*")
_LIST_ITEM = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s")
_CODE_SPAN = re.compile(r"`[^`]+`")


def plain_lines(text: str) -> list[str]:
    """The lines that are not blank, with each gap as one space. Chinese needs no spaces, so there they go."""
    lines = [line for line in map(" ".join, map(str.split, text.split("\n"))) if line]
    if text.isascii() or not lines:
        return lines
    return _SPACE_BY_WIDE.sub("", unicodedata.normalize("NFC", "\n".join(lines))).split("\n")


def framed(note: Note) -> str:
    """With a line end on both sides of every line, so that a substring is a run of whole lines."""
    return "\n{}\n".format("\n".join(plain_lines(note.body)))


def count_words(text: str) -> int:
    """Two Chinese characters count as one."""
    return len(_WORD.findall(text))


def holds_text(keeper: Note, note: Note) -> bool:
    """Whether the body of `note` is a run of the keeper's whole lines, or, if it is very short, all of them."""
    text, whole = framed(note), framed(keeper)
    if text not in whole or (text != whole and count_words(text[:500]) < DISTINCTIVE_WORDS):
        return False
    ours, theirs = _lines(note.body), _lines(keeper.body)
    in_code = [bool(fence) for fence in open_fences(theirs)]
    at = -1
    for _ in range(_MOST_PLACES):
        if (at := whole.find(text, at + 1)) < 0:
            break
        start = whole.count("\n", 0, at)
        run = slice(start, start + len(ours))
        if ours == theirs[run] or _layout(ours, in_code[run]) == _layout(theirs[run], in_code[run]):
            return True
    return False


def open_fences(lines: list[str]) -> Iterator[str]:
    """For each line of a fenced code block, its fences included, the line that opened it. Empty for other lines."""
    opening = marks = ""
    for line in lines:
        if not opening and (fence := _FENCE.match(line)):
            opening, marks = line, fence[1]
            yield opening
            continue
        yield opening
        if opening and (rest := line.strip(" \t>")).startswith(marks) and len(set(rest)) == 1:
            opening = ""


def _lines(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    return [line for line in map(str.rstrip, text.split("\n")) if line]


def _layout(lines: list[str], in_code: list[bool]) -> list[list[str]]:
    """The white space that has a meaning: all of it in code, and elsewhere the indentation."""
    layout = []
    for line, is_code in zip(dedent("\n".join(lines)).split("\n"), in_code, strict=True):
        indent = "".join(_INDENT.findall(line)[:1])
        if not is_code and _LIST_ITEM.match(line):
            layout.append([indent.expandtabs(4), *_CODE_SPAN.findall(line)])
        elif is_code or indent.startswith(("\t", "    ")):
            layout.append([line])
        else:
            layout.append([indent, *_CODE_SPAN.findall(line)])
    return layout
