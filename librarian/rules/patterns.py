"""What a rule looks for in a text: words, a pattern with * and ?, or a /regular expression/."""

import fnmatch
import math
import re
from collections.abc import Callable
from functools import lru_cache

from librarian.text.words import fold
from state.errors import DeskhandError
from state.i18n import msg
from state.text.chinese import CJK
from state.text.stemmer import is_same_word

LONGEST_PATTERN = 500
MOST_REPEATS = 10_000
_SECONDS = 0.25
_PROBE_LENGTH = 2000
_WORD = re.compile(rf"[{CJK}]|\d+|[^\W\d_{CJK}]+[+#]*")
_DERIVED = re.compile(r"(?:ing|ed)s?$")

Search = Callable[[str], bool]


class RunawayPatternError(DeskhandError):
    """A regular expression took too long on one text."""


def is_expression(pattern: str) -> bool:
    return len(pattern) > 2 and pattern[0] == pattern[-1] == "/"


def is_wildcard(pattern: str) -> bool:
    return not is_expression(pattern) and ("*" in pattern or "?" in pattern)


def check_pattern(pattern: str) -> None:
    """Raises ValueError if it could match nothing, or would take too long."""
    if len(pattern) > LONGEST_PATTERN:
        raise ValueError(msg("a pattern has at most {limit} characters", limit=LONGEST_PATTERN))
    if is_expression(pattern):
        _expression(pattern)


def found_in(pattern: str, text: str) -> bool:
    """In any case. Words match whole and in their order, singular or plural; a wildcard matches a whole line."""
    if is_expression(pattern):
        return _expression(pattern)(text)
    if is_wildcard(pattern):
        return any(fits(pattern, line.strip()) for line in text.splitlines())
    wanted = words_of(pattern)
    if not wanted:  # Such as an emoji.
        return fold(pattern) in fold(text)
    own = words_of(text)
    starts = {word for word in set(own) if is_same_noun(word, wanted[0])}
    return any(
        all(map(is_same_noun, own[at : at + len(wanted)], wanted))
        for at in range(len(own) - len(wanted) + 1 if starts else 0)
        if own[at] in starts
    )


def fits(pattern: str, text: str) -> bool:
    """Whether the whole text is what the pattern says. A [ is only itself, as in the name "[draft] *"."""
    if is_expression(pattern):
        return _expression(pattern)(text)
    return fnmatch.fnmatchcase(fold(text), fold(pattern).replace("[", "[[]"))


@lru_cache(maxsize=8)  # Each rule asks about the same note.
def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def is_same_noun(one: str, other: str) -> bool:
    """A booking is no book, and a meeting is not "meet"."""
    if one == other or one[:1] != other[:1]:
        return one == other
    return bool(_DERIVED.search(one)) == bool(_DERIVED.search(other)) and is_same_word(one, other)


@lru_cache(maxsize=256)
def _expression(pattern: str) -> Search:
    import regex  # Unlike `re`, it can be given a time limit.

    source = pattern[1:-1]
    # Compiling writes a repeat out, so a large one would use up the memory.
    if math.prod(max(1, int(count)) for count in re.findall(r"(?<!\\)\{(\d+)", source)) > MOST_REPEATS:
        raise ValueError(
            msg(
                "{pattern} repeats too often: its counts multiply to over {limit:,}",
                pattern=pattern,
                limit=MOST_REPEATS,
            )
        )
    try:
        compiled = regex.compile(source, regex.IGNORECASE | regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(msg("{pattern} is not a regular expression: {error}", pattern=pattern, error=error)) from error

    def search(text: str) -> bool:
        try:
            return compiled.search(text, timeout=_SECONDS) is not None
        except TimeoutError as error:
            raise RunawayPatternError(msg("its pattern {pattern} takes too long", pattern=pattern)) from error

    try:
        for character in {"a", "1", " ", *re.findall(r"\w(?=[+*|)])", source)[:5]}:
            search(character * _PROBE_LENGTH + "\0")
    except RunawayPatternError as error:
        raise ValueError(
            msg("{pattern} takes too long on some texts. Avoid a repeat inside a repeat", pattern=pattern)
        ) from error
    return search
