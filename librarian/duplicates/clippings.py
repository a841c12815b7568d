"""Tells whether a note is only a clipping of another: the same text, with a site's menus and notices around it."""

import re
from collections.abc import Collection

from librarian.duplicates.text import plain_lines
from librarian.note import Note
from librarian.text.boilerplate import is_boilerplate
from librarian.text.tokens import URL

# What copying from a rendered page loses. Signs that carry meaning within a line, such as < and -, are not here.
_MARKUP = re.compile(
    r"!\[[^\[\]]*\]\([^()\s]*\)|\]\((?:[^()\s]|\([^()\s]*\))*\)"
    r"|^[ \t]*+(?:(?:```|~~~).*|(?:(?:[#>]|[-*+] |\d+\. )[ \t]*+)++)"
    r"|[][*`]|\b_|_\b",
    re.MULTILINE,
)


def adds_only_boilerplate(note: Note, other: Note, recurring: Collection[str]) -> bool:
    known = set(_rendered_lines(other.body))
    lines = [line.strip() for line in note.body.split("\n") if line.strip()]
    start, end = 0, len(lines)
    while start < end and (lines[start] in recurring or is_boilerplate(lines[start])):
        start += 1
    while start < end and (lines[end - 1] in recurring or is_boilerplate(lines[end - 1])):
        end -= 1
    article = "\n".join(lines[start:end])
    return (
        not known.issuperset(_rendered_lines(note.body))
        and known.issuperset(_rendered_lines(article))
        and set(URL.findall(article)) <= set(URL.findall(other.body))
    )


def _rendered_lines(text: str) -> list[str]:
    return plain_lines(_MARKUP.sub("", text))
