"""Finds a number or a wording in an answer, however it is written."""

import re

from evals.bench_model.goals import Fact

_ISO_DATE = r"\d{4}-\d\d-\d\d"
_NOT_AMOUNTS = re.compile(rf"{_ISO_DATE}|^\s*\d+[.)、]\s|[a-z]+-?\d+", re.IGNORECASE | re.MULTILINE)
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ENGLISH = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}


def states(answer: str, fact: Fact) -> bool:
    if isinstance(fact, list):
        return any(states(answer, each) for each in fact)
    if isinstance(fact, str):
        return re.search(fact, answer.replace("’", "'").replace("*", ""), re.IGNORECASE) is not None
    return fact in _numbers(answer.lower())


def _numbers(text: str) -> set[float]:
    """Those in ids, dates and the numbering of a list do not count."""
    text = _NOT_AMOUNTS.sub(" ", text)
    found = {float(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)}
    words = re.findall(rf"\b(?:({'|'.join(_TENS)})[- ]?)?({'|'.join(_ENGLISH)})?\b", text)
    found |= {_TENS.get(tens, 0) + _ENGLISH.get(ones, 0) for tens, ones in words if tens or ones}
    return found | set(map(_chinese_number, re.findall(f"[{''.join(_DIGITS | _UNITS)}]+", text)))


def _chinese_number(numeral: str) -> int:
    total = digit = 0
    for character in numeral:
        if character in _UNITS:
            total, digit = total + (digit or 1) * _UNITS[character], 0
        else:
            digit = _DIGITS[character]
    return total + digit
