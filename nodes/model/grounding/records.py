"""Tells whether a claim is about another record than the calls that might back it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nodes.model.grammar.sentences import Claim
from nodes.model.grammar.vocabulary import term, terms_in
from nodes.model.grounding.evidence import LONGEST_STATUS, CompletedCall
from state.text.chinese import CHINESE
from tools.policy.provenance import IDENTIFIER_NAME, find_value, leaves

_KINDS = {
    "address": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "file": r"[\w/-]+\.[a-z]{2,4}\b",
    "code": r"(?=[\w-]*\d|[A-Z]{6}\b)[A-Z][A-Z\d]*[-_]?[A-Z\d]+\b|\d+[A-Z][A-Z\d]{3,}\b|[a-z]+[-_]\d+\b",
    "number": r"(?<![$€¥£.,:/-])\d+\b(?![.,:/-]\d)",
}
_RECORD = re.compile(rf"(?<!\w)(?:{'|'.join(f'(?P<{kind}>{form})' for kind, form in _KINDS.items())})", re.ASCII)
_LABEL = re.compile(r"(?:#|\b(?P<noun>[A-Za-z]+) |(?P<chinese>[单号题]) ?)$")
_LISTED = re.compile(r"\s*(?:,|,? ?and|[、和与及])\s*(?:[a-z]+ )?#?")
_RECIPIENT_ARGUMENT = re.compile(r"to|recipients?|assignees?")
_RECIPIENT = re.compile(rf"(?:^\w+|\bto) (?P<english>[A-Z][a-z]+)\b|给(?![您你])(?P<chinese>[{CHINESE}]{{2}})")


def records_in(clause: str) -> list[str]:
    """What can only be the name of a record."""
    return [found[0] for found in _RECORD.finditer(clause) if found.lastgroup != "number" or len(found[0]) > 5]


def is_about_another(claim: Claim, calls: Sequence[CompletedCall], goal: str) -> bool:
    """It names a record that no call touched, of a kind that the calls name too. Each of a list must be touched."""
    clause = f"{claim.clause} {claim.listed}"
    values = [(name, str(value)) for call in calls for name, value in leaves(call.args)]
    touched = " ".join([*(value for _, value in values), *(value for call in calls for value in _returned(call))])
    labels = {each for call in calls for each in terms_in(" ".join([call.name, *call.args]))}
    shapes = {_shape(found) for name, value in values if (found := _as_record(name, value))}
    named = [found for found in _RECORD.finditer(clause) if _shape(found) in shapes and _is_named(found, labels)]
    missing = [found for found in named if not find_value(touched, found[0])]
    if missing and len(missing) == len(named):
        return True
    for first, second in pairwise(named):
        if _LISTED.fullmatch(clause, first.end(), second.start()) and (first in missing or second in missing):
            return True
    return _is_to_another(clause, values, touched, goal)


def _is_to_another(clause: str, values: list[tuple[str, str]], touched: str, goal: str) -> bool:
    """Only where the call names its recipient in the user's word, since an address need not resemble its owner."""
    recipients = (value.partition("@")[0] for name, value in values if _RECIPIENT_ARGUMENT.fullmatch(name))
    names = [found["english"] or found["chinese"] for found in _RECIPIENT.finditer(clause)]
    is_untouched = all(name.lower() not in touched.lower() and name in goal for name in names)
    return bool(names) and is_untouched and any(each and find_value(goal, each) for each in recipients)


def _returned(call: CompletedCall) -> Iterator[str]:
    """Such as the id of what it made. A longer text may mention any record."""
    values = (str(value) for _, value in leaves(call.data, keys=True))
    return (value for value in values if " " not in value or (value == call.data and len(value) <= 2 * LONGEST_STATUS))


def _as_record(name: str, value: str) -> re.Match[str] | None:
    found = _RECORD.fullmatch(value.lstrip("#"))
    is_amount = found and found.lastgroup == "number" and not (IDENTIFIER_NAME.search(name) or name == "number")
    return None if is_amount and len(value) <= 5 else found


def _is_named(found: re.Match[str], labels: set[str]) -> bool:
    """A short number names a record only after # or its noun, as in "issue 12"."""
    if found.lastgroup != "number" or len(found[0]) > 5:
        return True
    label = _LABEL.search(found.string[: found.start()])
    noun = label and label["noun"]
    return bool(label) and (not noun or (term(noun) in labels and not noun.lower().endswith("ed")))


def _shape(found: re.Match[str]) -> tuple[str | None, str]:
    """Equal for the names of two records of one kind."""
    if found.lastgroup != "code":
        return found.lastgroup, ""
    prefix, separator, _ = found[0].replace("_", "-").rpartition("-")
    numbered = re.fullmatch(r"([A-Z]{1,2})\d+", found[0])
    return "code", prefix if separator else f"{len(numbered[1]) if numbered else 0} {len(found[0]) // 3}"
