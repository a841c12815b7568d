"""What a request's grammar says for certain. A small model often misses it."""

import re

# An id as people write one: an address, or a word with a digit in it.
CODE = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]*\w|(?<![A-Za-z0-9])(?=[\w-]*\d)[A-Za-z][\w-]*", re.ASCII)
MOST_REQUESTS = 3
_CONDITION = re.compile(
    r"\b(?:(?<!know )(?<!tell me )if(?! possible| you (?:can|could|would|don't mind)\b)|unless|provided that|as long as"
    r"|otherwise)\b|(?:如果|要是|假如|倘若|若(?!干))(?!方便|可以[，,的])|(?<!方便)(?<!可以)的话|只要.*就|除非|否则",
    re.IGNORECASE,
)
_SEVERAL = re.compile(
    r"\b(all|both|each|every|any|them|these|those|two|three)\b|所有|都|每|两[个件张本篇笔台条位份]|些|们|、|和",
    re.IGNORECASE,
)
_AND_THEN = re.compile(
    r",? (?:and then|and also|and|then) |[,.;]\s*(?:then|also)\b,?|(?<!合)并且?|然后|[，。]再|顺便|另外", re.IGNORECASE
)


def sets_a_condition(message: str) -> bool:
    return _CONDITION.search(message) is not None


def requests_in(message: str) -> list[str]:
    """The parts of a message that joins several with "and" or "then". Otherwise none."""
    parts = [part.strip() for part in _AND_THEN.split(message) if part.strip()]
    return parts if 1 < len(parts) <= MOST_REQUESTS else []


def may_name_several(message: str) -> bool:
    return bool(_SEVERAL.search(message) or _AND_THEN.search(message)) or len(set(CODE.findall(message))) > 1
