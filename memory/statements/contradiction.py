"""Tells when one statement is the denial of another: "I am allergic to nuts", "I'm no longer allergic to nuts"."""

import re

from memory.statements.own_text import plain_body
from state.text.chinese import WORD_OR_CHARACTER
from state.text.stemmer import stem

_DENIES = re.compile(
    r"\b(?:can'?t|cannot|won't|(?:do|does|is|are)nt|not|no longer|never|no)\b|n't\b|不再|不了|没有?|不"
)
_OPPOSITES = {
    re.compile(r"^im\b"): "i am",
    re.compile(r"\b(?:hate|dislike)s?\b"): "not like",
    re.compile(r"\b(?:love|enjoy)s?\b"): "like",
    re.compile("讨厌"): "不喜欢",
}
_SAYS_NOTHING = re.compile(
    r"'(?:m|re|s|ve)\b|\b(?:am|is|are|do|does|can|an?|the|any ?more|any|now|again|really|actually|always|still|please"
    r"|after all|sorry)\b|现在|已经|其实|可以|[能了的又也很再]"
)


def contradicts(one: str, other: str) -> bool:
    """Only where the two differ by nothing but the denial. With any other word between them, both may be true."""
    (words, denied), (others, other_denied) = _claim(one), _claim(other)
    return words == others and denied != other_denied


def _claim(statement: str) -> tuple[list[str], bool]:
    text = plain_body(statement)
    for opposite, plain in _OPPOSITES.items():
        text = opposite.sub(plain, text)
    text, denials = _DENIES.subn(" ", text)
    return [stem(word) for word in re.findall(WORD_OR_CHARACTER, _SAYS_NOTHING.sub(" ", text))], denials % 2 == 1
