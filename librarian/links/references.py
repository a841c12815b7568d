"""Renames clashing reference-link labels when two notes are joined, since a label has one definition in a note."""

import re
from itertools import count

from librarian.links.syntax import DEFINITION
from librarian.text.prose import CodeRegions
from librarian.text.splice import spliced

_USE = re.compile(r"(?<![\\\[])\[([^\[\]\n]*+)\](?:\[([^\[\]\n]*+)\])?+(?![(\]])")


def with_own_labels(body: str, other: str) -> str:
    """`body` with a new label wherever `other` defines the same one as something else."""
    ours, theirs = _definitions(body), _definitions(other)
    clashing = [label for label in ours if theirs.get(label, ours[label]) != ours[label]]
    if not clashing:
        return body
    taken = ours.keys() | theirs.keys()
    endings = {label: next(f"-{n}" for n in count(2) if f"{label}-{n}" not in taken) for label in clashing}
    code, defined = CodeRegions(body), {found.start("label") for found in DEFINITION.finditer(body)}
    splices = []
    for use in _USE.finditer(body):
        label = use[2] or use[1]
        if use.start() not in code and (ending := endings.get(_key(label))):
            shown = "" if use.start(1) in defined else f"[{use[1]}]"
            splices.append((*use.span(), f"{shown}[{label.strip()}{ending}]"))
    return spliced(body, splices)


def _definitions(body: str) -> dict[str, str]:
    """The first definition of a label is the one that counts."""
    found = list(DEFINITION.finditer(body))
    code = CodeRegions(body) if found else ()
    return {_key(each["label"]): each[2] or each[3] for each in reversed(found) if each.start("label") not in code}


def _key(label: str) -> str:
    return " ".join(label.split()).casefold()
