"""Cuts a message into its writer's own sentences, without what they quote, paste or hand over to be worked on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory.statements.openings import INTRODUCES_TEXT, LEAD_IN, LETTER, QUALIFIER, REMEMBER
from state.text.tokenizer import fold_accents

MOST_READ = 4000  # Characters. A longer message is mostly pasted material.

_BLOCK = re.compile(r"```.*?(?:```|\Z)|^[ \t]*>[^\n]*", re.DOTALL | re.MULTILINE)
QUOTATION = re.compile(r"\"[^\"]+\"|“[^”]+”|「[^」]+」|『[^』]+』|(?<!\w)['‘](?:[^'’\n]|['’](?=\w))+['’](?!\w)")
_LONGEST_NAME = {True: 21, False: 9}  # A quotation up to this long, in ASCII or not, is a name or a value.
_HIDDEN = "\0"
_SENTENCE = re.compile(r"\S.*?(?:(?<!\b[DM]r)(?<!\bMrs)(?<!\b(?:Ms|St))[.!?]+(?=\s)|[。！？；]+|$)", re.MULTILINE)
_COLON = re.compile(r":(?=\s|$)|：|(?<=[^\x00-\x7f]):")
_BEFORE_A_VALUE = re.compile(r"^(?:my .*\b(?:is|are)|我的.*是)$", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*•]|\d+[)、])\s*")
_GREETS_SOMEONE = re.compile(r"\n\s*(?:hi|hello|hey)\b", re.IGNORECASE)


class Sentence(NamedTuple):
    """A sentence as it was written, and a copy of the same length in which quotations are blanked."""

    text: str
    unquoted: str


def quotes_at_length(text: str) -> bool:
    return any(len(found) > _LONGEST_NAME[found.isascii()] for found in QUOTATION.findall(text))


def own_sentences(message: str) -> Iterator[Sentence]:
    """A sentence comes with the next if that narrows it, as "But only if it is fresh" does."""
    text = _BLOCK.sub(lambda block: "\n" * len(block[0]), message[:MOST_READ])
    unquoted = QUOTATION.sub(lambda quotation: _HIDDEN * len(quotation[0]), text)
    spans: list[tuple[int, int]] = []
    for start, end in _own_spans(unquoted, is_cut=len(message) > MOST_READ):
        if spans and QUALIFIER.match(unquoted, start):
            start = spans.pop()[0]
        spans.append((start, end))
    for start, end in spans:
        yield Sentence(text[start:end], unquoted[start:end])


def _own_spans(text: str, is_cut: bool) -> Iterator[tuple[int, int]]:
    """Up to where someone else's text begins: "Translate this: …", "她写道：…", "Dear Ann,"."""
    for found in _SENTENCE.finditer(text):
        sentence, end = found[0].rstrip(), found.start() + len(found[0].rstrip())
        if (is_cut and found.end() == len(text)) or LETTER.match(sentence):
            return
        start = found.start() + (bullet.end() if (bullet := _BULLET.match(sentence)) else 0)
        body = skip_lead_in(text, start, end)
        asked = REMEMBER.match(text, body, end)
        body = asked.end() if asked else body
        if colon := _COLON.search(text, body, end):
            before = text[body : colon.start()]
            names_a_value = (asked or _BEFORE_A_VALUE.match(before)) and not INTRODUCES_TEXT.search(before)
            if names_a_value and colon.end() < end:
                yield start, end
            return
        yield start, end
        if INTRODUCES_TEXT.search(text[body:end]) or (asked and body == end and _GREETS_SOMEONE.match(text, end)):
            return


def skip_lead_in(text: str, start: int, end: int) -> int:
    """Where the words begin that come after "Hi," or "By the way"."""
    found = LEAD_IN.match(text, start, end)
    return found.end() if found else start


def plain_body(sentence: str) -> str:
    """In plain lower case, without the "By the way" or "Remember that" before it."""
    text = " ".join(fold_accents(sentence).replace("’", "'").split())
    start = skip_lead_in(text, 0, len(text))
    return text[asked.end() if (asked := REMEMBER.match(text, start)) else start :]
