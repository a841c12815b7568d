"""An answer's sentences, and the type of what one claims."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from state.text.chinese import has_chinese

SENTENCE = re.compile(r"[^\n]+?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
LONGEST_CLAUSE = 300
_QUOTED = re.compile(
    r"```.*?```|^ *>[^\n]*|“[^“”\n]*”|「[^「」\n]*」|《[^《》\n]*》|(?<!\w)\"[^\"\n]*\"", re.DOTALL | re.MULTILINE
)
_ONE_WORD = re.compile(r".[!-~]{1,80}.")
_EMPHASIS = re.compile(r"[*_`]{1,2}(?=\W|$)|(?<!\w)[*_`]{1,2}")
_BULLET = re.compile(r"^(?:[^\w#]|#+ |\d+[.)] )+")


class Form(Enum):
    """How a clause says that something was done."""

    OWN = auto()  # "I cancelled it". Only a write backs it.
    STATE = auto()  # "It has been cancelled". It may report what a read showed.
    PAST = auto()  # "It was cancelled". Most of these tell history, not news.
    DONE = auto()  # "Done."


class Claim(NamedTuple):
    """A clause which says that something was done."""

    form: Form
    verb: str  # As a term of `vocabulary`.
    clause: str
    listed: str = ""  # The records in the list that it introduces.

    @property
    def statement(self) -> str:
        """The clause as it can be read by itself."""
        lacks_subject = self.form == Form.OWN and self.clause[:1].islower() and not has_chinese(self.clause)
        return f"I {self.clause}" if lacks_subject else self.clause


class Sentence(NamedTuple):
    """A sentence as it was written, and without its markup and quotations."""

    written: str
    plain: str


def sentences_in(answer: str) -> Iterator[Sentence]:
    for sentence in SENTENCE.finditer(_QUOTED.sub(_blanked, answer)):
        plain = _BULLET.sub("", _EMPHASIS.sub("", " ".join(sentence[0].replace("’", "'").split())))
        if plain:
            yield Sentence(answer[sentence.start() : sentence.end()].strip(), plain)


def _blanked(quote: re.Match[str]) -> str:
    """Of the same length, so that positions hold. One quoted word stays, since it may name a record."""
    if quote[0][0] in '"“「《' and _ONE_WORD.fullmatch(quote[0]):
        return f" {quote[0][1:-1]} "
    return re.sub(r"[^\n]", " ", quote[0])
