"""Finds the user's own words for a model's quote, or says why there are none."""

import re
from collections.abc import Sequence

from memory.fact_patterns import preferences
from memory.statements.own_text import MOST_READ, QUOTATION
from memory.statements.parts import LONGEST, STATING, Part, Role, parts_of
from state.errors import DeskhandError
from state.i18n import msg
from state.memories import FORGOTTEN
from state.text.chinese import WORD_OR_CHARACTER
from state.text.tokenizer import fold_accents, terms

_REFUSALS = {
    Role.QUESTION: msg("The user asked this, and did not state it. A question is no fact."),
    Role.REQUEST: msg("This is a request for now, and not a lasting fact. Just do what it asks."),
    Role.HYPOTHETICAL: msg("The user only supposed this, or took it back."),
    Role.QUOTATION: msg("This is in text that the user quoted or pasted, so it is not their own word."),
    Role.DECLINED: msg("The user asked not to have this remembered."),
    Role.SECRET: msg("A password, or a card or identity number, is kept only if the user asks to have it remembered."),
    Role.TOO_LONG: msg(
        "The user's sentence is too long to keep: a fact has at most {limit} characters.", limit=LONGEST
    ),
}
_TOO_FAR = msg(
    "Only the first {limit:,} characters of a message are read for facts, and this comes later.", limit=MOST_READ
)
_NOT_SAID = msg(
    "The user did not state this in this conversation. Quote their own words. A note, a result or a "
    "recalled memory is not their word."
)
_THE_USER = re.compile(r"\buser\b|用户", re.IGNORECASE)


def find_quote(quote: str, messages: Sequence[str]) -> tuple[int, Part]:
    """Which message states it, and the whole statement, so that a quote cannot cut a "not" or an "if" away."""
    parts = [(at, part) for at, message in enumerate(messages) for part in parts_of(message)]
    parts = [(at, _seen_by(quote, part)) for at, part in parts if FORGOTTEN not in part.text and terms(part.text)]
    holding = [(at, part) for at, part in parts if _holds(part.text, quote)]
    # A small model often quotes the whole message, question and all, or puts it in the third person.
    sources = [at for at, message in enumerate(messages) if _holds(message, quote)]
    held = [(at, part) for at, part in parts if at in sources and _holds(quote, part.text)]
    wanted = _content(_THE_USER.sub(" ", quote))
    reworded = [(at, part) for at, part in parts if len(wanted) > 1 and wanted <= _content(part.text)]
    crossing = [(at, part) for at, part in parts if at in sources and _runs_on_into(part.text, quote)]
    found = holding or held + crossing or ([] if sources else reworded)
    for at, part in found:
        if part.role in STATING:
            return at, part
    if found:
        raise DeskhandError(_REFUSALS[found[0][1].role])
    if any(_holds(messages[at][:MOST_READ], quote) for at in sources):
        raise DeskhandError(
            _REFUSALS[Role.QUOTATION] if terms(quote) else msg("The quote has no fact. Quote the sentence.")
        )
    raise DeskhandError(_TOO_FAR if sources else _NOT_SAID)


def _seen_by(quote: str, part: Part) -> Part:
    if part.role == Role.REQUEST and preferences(part.text):
        return Part(part.text, Role.STATEMENT)
    if part.role == Role.STATEMENT and any(_holds(each, quote) for each in QUOTATION.findall(part.text)):
        return Part(part.text, Role.QUOTATION)
    return part


def _words(text: str) -> list[str]:
    return re.findall(WORD_OR_CHARACTER, fold_accents(text))


def _holds(text: str, quote: str) -> bool:
    """Whatever the case and punctuation."""
    return bool(words := _words(quote)) and f" {' '.join(words)} " in f" {' '.join(_words(text))} "


def _runs_on_into(text: str, quote: str) -> bool:
    """Whether the quote ends with the text's first words, as "Remember this: I am allergic" does."""
    own, quoted = _words(text), _words(quote)
    return any(quoted[-count:] == own[:count] for count in range(2, len(own)))


def _content(text: str) -> set[str]:
    """Chinese counts by its characters, since a changed word changes the pairs around it."""
    return {term for term in terms(text) if term.isascii() or len(term) == 1}
