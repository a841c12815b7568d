"""Finds tags that are two ways to write one thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from librarian.text.tags import all_tags
from librarian.text.words import fold, is_same_name
from librarian.tidy import Scope, Suggestion, claim, counted

_SAME_FOLDERS = 0.5
_SHORTEST_TO_MISSPELL = 6
_MISSPELT = 0.85


def synonymous_tags(scope: Scope) -> Iterator[Suggestion]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for note in scope.library:
        for tag in all_tags(note):
            uses[tag][note.topic] += 1
    staying: dict[tuple[str, ...], list[str]] = defaultdict(list)
    # The most used spelling stays, and no tag is renamed to one that is itself to be renamed.
    for tag in sorted(uses, key=lambda tag: (-uses[tag].total(), tag != tag.lower(), -len(tag), tag)):
        rivals = staying[_family(tag)]
        sureness, to = max(((_sureness(tag, other, uses), other) for other in rivals), default=(0, ""))
        if not sureness:
            rivals.append(tag)
        elif any(map(scope.covers, uses[tag])):
            yield Suggestion(
                kind="tags",
                sureness=sureness,
                reason=f"#{tag}, on {counted(uses[tag].total())}, looks like #{to}, on {uses[to].total():,}.",
                args={"tag": tag, "to": to, "folder": scope.folder},
                claims=[claim("tags", tag, to)],
            )


def _family(tag: str) -> tuple[str, ...]:
    """Synonyms have one parent tag, one first letter and the same figures and signs: c is not c++, nor v2 v3."""
    parent, _, name = fold(tag).rpartition("/")
    return parent, name[:1], *re.findall(r"\d++(?![a-z]$)|[+#]", name)


def _sureness(tag: str, other: str, uses: dict[str, Counter[str]]) -> float:
    ours, theirs = _parts(tag), _parts(other)
    short, long = sorted(["".join(ours), "".join(theirs)], key=len)
    if short == long:
        return 0.98
    # A resemblance in spelling counts for more when the two are used in the same folders.
    together = sum(count for topic, count in uses[tag].items() if topic in uses[other]) / uses[tag].total()
    is_near = together >= _SAME_FOLDERS
    if is_same_name(ours, theirs):
        return 0.9 if is_near else 0.55
    if not is_near or not long.isascii():
        return 0
    if _abbreviates(short, long, max(ours, theirs, key=len)):
        return 0.7
    is_rare = 3 * uses[tag].total() <= uses[other].total() and len(short) >= _SHORTEST_TO_MISSPELL
    return 0.75 if is_rare and SequenceMatcher(None, short, long).ratio() >= _MISSPELT else 0


def _parts(tag: str) -> list[str]:
    return re.findall(r"[^\s_-]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag.rpartition("/")[2])))


def _abbreviates(short: str, long: str, parts: list[str]) -> bool:
    """As ml, k8s, postgres and js do."""
    if len(parts) > 1 and short == "".join(part[0] for part in parts):
        return True
    if short == f"{long[:1]}{len(long) - 2}{long[-1:]}":
        return True
    if len(short) == 2:
        return len(long) >= _SHORTEST_TO_MISSPELL and (
            long.startswith(short) or short[1] in long[len(long) // 2 - 1 :][:2]
        )
    return long.startswith(short) and len(short) >= max(_SHORTEST_TO_MISSPELL, 0.75 * len(long))
