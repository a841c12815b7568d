"""Finds the days that a question names: "on 8 May 2023", "in June", "last week", "2023年5月"."""

import calendar
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join(_MONTHS)
_DAY, _YEAR = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)"
_WRITTEN = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}[-/](?P<month>\d\d?)(?:[-/]{_DAY})?(?!\d)",
        rf"(?:{_YEAR} ?年 ?)?(?P<month>\d\d?) ?月(?: ?{_DAY} ?[日号])?",
        rf"\b{_DAY} (?:of )?(?P<month>{_MONTH})\b(?:,? ?{_YEAR})?",
        rf"\b(?P<month>{_MONTH}) {_DAY}\b(?:,? ?{_YEAR})?",
        rf"\b(?P<month>{_MONTH}),? (?:of )?{_YEAR}",
        rf"\b(?:in|of|during|last|since|early|late|mid)[ -](?P<month>{_MONTH})\b",  # Alone, "may" is a verb.
        rf"(?<![\w#-]){_YEAR}(?![\d-])|(?<=[在于])(?P<chinese_year>\d{{4}})",
    )
]
# How many days back each starts and ends.
_RELATIVE = {
    re.compile(pattern, re.IGNORECASE): days
    for pattern, days in {
        r"\btoday\b|今天": (0, 0),
        r"\byesterday\b|昨天": (1, 1),
        r"\b(?:last|this) week\b|[上这本]个?(?:周|星期)": (13, 0),
        r"\b(?:last|this) month\b|[上这本]个?月": (61, 0),
    }.items()
}


def date_ranges(question: str, years: Iterable[int]) -> list[tuple[float, float]]:
    """Each period's start and end. A month with no year is taken in each of `years`."""
    for pattern in _WRITTEN:
        if found := pattern.search(question):
            parts = found.groupdict()
            year = parts.get("year") or parts.get("chinese_year")
            spans = []
            for each in [int(year)] if year else years:
                with suppress(ValueError, OverflowError, OSError):  # There is no 31 June.
                    spans.append(_moments(*_days(each, parts.get("month"), parts.get("day"))))
            return spans
    for pattern, (start, end) in _RELATIVE.items():
        if pattern.search(question):
            return [_moments(date.today() - timedelta(start), date.today() - timedelta(end))]
    return []


def _days(year: int, month: str | None, day: str | None) -> tuple[date, date]:
    if month is None:
        return date(year, 1, 1), date(year, 12, 31)
    number = int(month) if month.isdigit() else _MONTHS.index(month.lower()) + 1
    return date(year, number, int(day or 1)), date(year, number, int(day or calendar.monthrange(year, number)[1]))


def _moments(first: date, last: date) -> tuple[float, float]:
    return datetime.combine(first, datetime.min.time()).timestamp(), datetime.combine(
        last, datetime.max.time()
    ).timestamp()
