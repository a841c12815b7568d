"""Redacts a forgotten text from other texts: whole, escaped inside JSON, cut short, or said in other words."""

import json
import re
from collections.abc import Iterable
from itertools import takewhile
from operator import eq
from typing import Any

from memory.fact_patterns import statement_in
from memory.search.text import key_terms, sentences, width
from state.memories import FORGOTTEN
from state.text.chinese import CJK
from state.text.tokenizer import terms

LEAST_WIDTH = 6  # A shorter text, such as "yes", is in everything, so it is redacted only in runs that saw it.
ECHO_SHARE = 0.6
_START = 10
_DIGITS_OF_A_PHONE = 7
# Values that the code reads back. They are Deskhand's own words.
STRUCTURE = frozenset({"role", "tool", "call_id", "finish_reason"})
_OWN_WORDS = {"status": ("ok", "error", "not_run", "unknown")}
# What a note's move is undone by. They name the user's notes, which forgetting leaves alone.
NOTE_PLACES = STRUCTURE | {"path", "note", "topic", "into", "copy_of", "other", "kind", "encoding", "unchanged", "held"}
_LETTER = r"A-Za-z0-9"
_SENTENCE = re.compile(r"(?:[^.!?。！？；\n]|\.(?=\S))+")
_RARE = re.compile(r"(?<![\w@.-])[A-Za-z0-9][\w.@+-]{2,80}[A-Za-z0-9]", re.ASCII)
_WORD = re.compile(rf"[^\W\d_{CJK}]{{5,}}")
_DATE = re.compile(r"\d{4}\D\d\d?\D\d\d?\D?|\d\d?\D\d\d?\D\d{4}")
_YEAR = re.compile(r"(?:19|20)\d\d")


def _any_of(texts: Iterable[str]) -> re.Pattern[str] | None:
    """Matches each text whatever its case and spacing, but not inside a longer word."""
    options = []
    for text in sorted(set(filter(None, texts)), key=len, reverse=True):
        # In escaped text, a line end before the word reads as the letter n.
        before = rf"(?:(?<![{_LETTER}])|(?<=\\[nt]))" if re.match(f"[{_LETTER}]", text) else ""
        after = f"(?![{_LETTER}])" if re.match(f"[{_LETTER}]", text[-1]) else ""
        options.append(before + r"\s+".join(map(re.escape, text.split())) + after)
    return re.compile("|".join(options), re.IGNORECASE) if options else None


def _core(text: str) -> str:
    return " ".join(text.split()).rstrip(".!?。！？")


def _distinctive_parts(text: str) -> Iterable[str]:
    """What gives a text away by itself: a code, an address, or the value of an attribute."""
    for word in _RARE.findall(text):
        if re.search(r"[\d@]", word) and not _YEAR.fullmatch(word):
            yield word
    for value in _values(text):
        is_short_name = value.isalpha() and bool(key_terms(value))
        if (width(value) > 3 or is_short_name) and value not in ("True", "False"):
            yield value


def _values(text: str) -> Iterable[str]:
    return (statement.value for statement in filter(None, map(statement_in, sentences(text))))


def _is_unique(value: str) -> bool:
    """A phone number or an e-mail address means the same wherever it stands."""
    return "@" in value or (sum(map(str.isdigit, value)) >= _DIGITS_OF_A_PHONE and not _DATE.fullmatch(value))


def own_words(texts: Iterable[str], others: Iterable[str]) -> set[str]:
    """The longer words of the texts that none of the others has."""
    elsewhere = {term for other in others for term in terms(other)}
    return {word for text in texts for word in _WORD.findall(text) if key_terms(word) - elsewhere}


class Redactor:
    """Finds and replaces the wording of forgotten memories."""

    def __init__(self, texts: Iterable[str], replies: Iterable[str] = (), words: Iterable[str] = ()) -> None:
        """`replies` were written with the texts in view, so they go whole, as do single `words`."""
        cores = [_core(text) for text in texts]
        whole = [core for core in cores if width(core) >= LEAST_WIDTH]
        whole += [value for core in cores for value in _values(core) if _is_unique(value)]
        short = [core for core in cores if width(core) < LEAST_WIDTH]
        escaped = [json.dumps(core, ensure_ascii=plain)[1:-1] for core in whole for plain in (False, True)]
        said_back = [core for core in map(_core, replies) if width(core) >= 2 * LEAST_WIDTH]
        self._whole = _any_of(whole + escaped)
        self._parts = _any_of(
            [*short, *said_back, *words, *(part for core in cores for part in _distinctive_parts(core))]
        )
        self._long = [core for core in whole + said_back if len(core) > _START]
        self._ideas = [idea for core in cores for sentence in sentences(core) if len(idea := key_terms(sentence)) > 1]

    def is_in(self, text: str) -> bool:
        return self.redact(text, echoes=False) != text

    def redact(self, text: str, echoes: bool, kept: frozenset[str] = STRUCTURE) -> str:
        """With `echoes`, for a run that had the text before it, parts and rewordings go too. JSON stays JSON."""
        if text.startswith(("{", "[")):
            try:
                value = json.loads(text)
            except (ValueError, RecursionError):
                return self._in_prose(text, echoes)
            redacted = self._in_value(value, echoes, kept)
            return text if redacted == value else json.dumps(redacted, ensure_ascii=False, separators=(",", ":"))
        return self._in_prose(text, echoes)

    def _in_value(self, value: Any, echoes: bool, kept: frozenset[str]) -> Any:
        if isinstance(value, str):
            return self.redact(value, echoes, kept)
        if isinstance(value, list):
            return [self._in_value(each, echoes, kept) for each in value]
        if isinstance(value, dict):
            return {
                key if key.isidentifier() and key.isascii() else self._in_prose(key, echoes=False): (
                    each if self._is_structure(key, each, kept) else self._in_value(each, echoes, kept)
                )
                for key, each in value.items()
            }
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return FORGOTTEN if is_number and echoes and self._in_prose(str(value), echoes) != str(value) else value

    @staticmethod
    def _is_structure(key: str, value: Any, kept: frozenset[str]) -> bool:
        if key in STRUCTURE:  # A tool's data may have a "role" too.
            return isinstance(value, str) and re.fullmatch(r"[\w.-]+", value, re.ASCII) is not None
        return key in kept or value in _OWN_WORDS.get(key, ())

    def _in_prose(self, text: str, echoes: bool) -> str:
        if self._whole:
            text = self._whole.sub(FORGOTTEN, text)
        if not echoes:
            return text
        for core in self._long:
            text = _without_starts(text, core)
        if self._ideas:
            text = _SENTENCE.sub(self._unless_echo, text)
        return self._parts.sub(FORGOTTEN, text) if self._parts else text

    def _unless_echo(self, sentence: re.Match[str]) -> str:
        if not re.search(rf"\S\s+\S|[{CJK}]", sentence[0]):
            return sentence[0]  # One word with no space is a name, such as a tool's or a file's.
        own = key_terms(sentence[0])
        if any(len(own & idea) >= max(2, ECHO_SHARE * len(idea)) for idea in self._ideas):
            return " " * sentence[0].startswith(" ") + FORGOTTEN
        return sentence[0]


def _without_starts(text: str, core: str) -> str:
    """A digest or a preview keeps only how a text starts."""
    at = text.find(core[:_START])
    while at >= 0:
        end = at + sum(takewhile(bool, map(eq, text[at : at + len(core)], core)))
        if end == len(text) or text[end] == "…" or end - at == len(core):
            text = text[:at] + FORGOTTEN + text[end:]
        at = text.find(core[:_START], at + 1)
    return text
