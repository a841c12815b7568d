"""Parts what a message states from what it asks, requests or only supposes.

A statement is cut only from a question or a request beside it, so it keeps every "not" and every condition.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from memory.statements import openings
from memory.statements.own_text import Sentence, own_sentences, quotes_at_length, skip_lead_in
from memory.statements.secrets import holds_secret
from state.text.chinese import CHINESE

LONGEST, LONGEST_TO_REMEMBER = 300, 1000
_BREAK = re.compile(
    rf"(?:,(?!\d)|[;，；—]|\s[–-]\s)\s*|(?<=[{CHINESE}])\s+(?=[{CHINESE}])"
    rf"|\s+(?=(?:and|so(?! you know)|but|because|since|given that) |what['’]?s |{openings.INVERTED})"
    r"|(?<=过敏)(?=应?该|做|能|可以|吃)",
    re.IGNORECASE,
)
_GIVES_A_REASON = re.compile(r"(?:because|since|as|given that) |因为|由于", re.IGNORECASE)
_POLITE_END = re.compile(r"(?:,? please)?\s*[吗么]?[?？]?$", re.IGNORECASE)


class Role(Enum):
    """What a part of a message does."""

    STATEMENT = auto()
    TO_REMEMBER = auto()  # A statement that the user asked to have remembered.
    QUESTION = auto()
    REQUEST = auto()
    HYPOTHETICAL = auto()
    QUOTATION = auto()
    DECLINED = auto()  # The user asked not to have it remembered.
    SECRET = auto()  # It is kept only if the user asks.
    TOO_LONG = auto()


STATING = (Role.STATEMENT, Role.TO_REMEMBER)


class Part(NamedTuple):
    """A sentence, or some clauses of one, word for word."""

    text: str
    role: Role


@dataclass
class _Clauses:
    """Clauses in a row that have one role, by their place in the sentence."""

    start: int
    end: int
    role: Role


def parts_of(message: str) -> tuple[Part, ...]:
    found: list[Part] = []
    supposing = listing = declining = False
    for sentence in own_sentences(message):
        for clauses in _grouped(sentence):
            text = sentence.text[clauses.start : clauses.end]
            if clauses.role == Role.TO_REMEMBER and not text.strip(".!。！"):
                # "Remember this:" points ahead, and "Remember that." back.
                listing = not found or sentence.text.endswith((":", "："))
                if not listing and found[-1].role in (Role.STATEMENT, Role.SECRET):
                    found[-1] = Part(found[-1].text, Role.TO_REMEMBER)
            elif declined := openings.DECLINES.match(text):
                if not text[declined.end() :].strip(" .!。！这个"):
                    found[-1:] = [Part(part.text, Role.DECLINED) for part in found[-1:]]
                found.append(Part(text, Role.DECLINED))
                declining = declining or not declined["forget"]
            elif openings.RETRACTION.match(text):
                found[-1:] = [Part(part.text, Role.HYPOTHETICAL) for part in found[-1:]]
            else:
                if openings.WORKS_ON_THE_LAST.match(text):
                    found[-1:] = [Part(part.text, Role.QUOTATION) for part in found[-1:]]
                supposing = supposing or bool(openings.SUPPOSITION.match(text))
                role = Role.TO_REMEMBER if listing and clauses.role == Role.STATEMENT else clauses.role
                found.append(Part(text, Role.HYPOTHETICAL if supposing else _checked(text, role)))
    # "Don't remember this" may point at any sentence.
    return tuple(Part(text, Role.DECLINED if declining and role == Role.STATEMENT else role) for text, role in found)


def _checked(text: str, role: Role) -> Role:
    if role == Role.TO_REMEMBER:
        return Role.TOO_LONG if len(text) > LONGEST_TO_REMEMBER else role
    if role != Role.STATEMENT:
        return role
    if quotes_at_length(text):
        return Role.QUOTATION
    if holds_secret(text):
        return Role.SECRET
    return Role.TOO_LONG if len(text) > LONGEST else Role.HYPOTHETICAL if openings.UNREAL.search(text) else role


def _grouped(sentence: Sentence) -> list[_Clauses]:
    text = sentence.unquoted
    asks = text.rstrip("!！").endswith(("?", "？"))
    groups: list[_Clauses] = []
    for opening, start, end in _clauses(text):
        last, clause = groups[-1] if groups else None, text[start:end]
        if (asked := openings.REMEMBER.match(text, start)) and not (last and _is_unfinished(text, last)):
            if asked["polite"] and (polite_end := _POLITE_END.search(text)):
                return [*groups, _Clauses(asked.end(), polite_end.start(), Role.TO_REMEMBER)]
            role = Role.QUESTION if _is_question(text[asked.end() : end], False, asks) else Role.TO_REMEMBER
            groups.append(_Clauses(asked.end(), max(end, asked.end()), role))
            continue
        if last and openings.RETRACTION.match(clause):
            last.role = Role.HYPOTHETICAL
        elif last and last.role in STATING and asks and openings.TAG_QUESTION.match(text, start):
            last.role = Role.QUESTION
        role = _role(clause, last is None, asks)
        if last and last.start == last.end:  # After "Remember,".
            last.start, last.end, last.role = start, end, role if role == Role.QUESTION else last.role
        elif last is None or openings.DECLINES.match(clause) or _starts_a_part(text, last, role, opening, start):
            groups.append(_Clauses(start, end, role))
        else:
            if role != Role.STATEMENT and _is_unfinished(text, last) and last.role == Role.STATEMENT:
                last.role = Role.HYPOTHETICAL
            last.end = end
    if asks and groups and all(each.role in STATING for each in groups):
        return [_Clauses(groups[0].start, len(text), Role.QUESTION)]
    if asks and groups and groups[-1].role in STATING:
        groups[-1].end = len(text.rstrip("?？!！"))
    return groups


def _clauses(text: str) -> Iterator[tuple[int, int, int]]:
    """Where each opens, where its words start after any "and" or "so", and where it ends."""
    opening = 0
    for end, following in [*(found.span() for found in _BREAK.finditer(text)), (len(text), 0)]:
        if (start := skip_lead_in(text, opening, end)) < end:
            yield opening, start, end
        opening = following


def _is_question(clause: str, is_first: bool, asks: bool) -> bool:
    return bool(
        openings.QUESTION.match(clause)
        or (asks and openings.MAYBE_QUESTION.match(clause))
        or (is_first and openings.FIRST_QUESTION.match(clause))
    )


def _role(clause: str, is_first: bool, asks: bool) -> Role:
    if openings.STANDING_ORDER.match(clause) and not asks:
        return Role.STATEMENT
    if _is_question(clause, is_first, asks):
        return Role.QUESTION
    return Role.REQUEST if openings.REQUEST.match(clause) else Role.STATEMENT


def _is_unfinished(text: str, clauses: _Clauses) -> bool:
    return bool(openings.OPEN_CONDITION.match(text, clauses.start, clauses.end))


def _starts_a_part(text: str, last: _Clauses, role: Role, opening: int, start: int) -> bool:
    before = text[last.start : last.end]
    if last.role in STATING:
        is_an_order = openings.STANDING_ORDER.match(before) or (
            last.role == Role.TO_REMEMBER and openings.REQUEST.match(before)
        )
        if role == Role.STATEMENT or (role == Role.REQUEST and is_an_order):
            return False
        return not _is_unfinished(text, last)
    if role != Role.STATEMENT or last.role == Role.HYPOTHETICAL or not openings.ABOUT_SELF.match(text, start):
        return False
    stands_apart = bool(text[last.end : opening].strip()) or not before.isascii()
    return bool(stands_apart or _GIVES_A_REASON.match(text, opening)) and not openings.OTHERS_WORDS.search(before)
