"""Finds tags and folders that are two ways to write one name."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from librarian.text.tags import all_tags
from librarian.text.words import fold
from librarian.tidy import Scope, Suggestion, claim
from librarian.wording import counted_notes
from state.i18n import msg

_SAME_FOLDERS = 0.5
_SHORTEST_TO_MISSPELL = 6
# Two letters are the initials of too many things to go by.
_SHORT_FORMS = {
    "js": "javascript",
    "ts": "typescript",
    "py": "python",
    "db": "database",
    "postgres": "postgresql",
    "ml": "machinelearning",
    "ai": "artificialintelligence",
}
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<!s)s|(?<=[sxh])es)$")


def misspelt_folders(scope: Scope) -> Iterator[Suggestion]:
    """Folders side by side whose names differ only in case, separators or number."""
    sizes = Counter(note.topic for note in scope.library if note.topic)
    staying: dict[str, list[str]] = defaultdict(list)
    for topic in sorted(sizes, key=lambda topic: (-sizes[topic], topic)):
        rivals = staying[posixpath.dirname(topic)]
        into = next((other for other in rivals if _is_one_word(_joined(topic), _joined(other))), None)
        if into is None:
            rivals.append(topic)
        elif scope.covers(topic):
            yield Suggestion(
                kind="join",
                sureness=0.95,
                reason=msg("{topic} and {into} are two spellings of one name.", topic=topic, into=into),
                args={"topic": topic, "into": into},
                claims=[claim("apart", topic, into)],
                moves=[f"{topic}/"],
            )


def synonymous_tags(scope: Scope) -> Iterator[Suggestion]:
    """Tags that differ only in case are one tag already."""
    folders: dict[str, Counter[str]] = defaultdict(Counter)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for note in scope.library:
        whole = (tag for tag in sorted(all_tags(note)) if not tag.endswith(("-", "_")))  # Not a prefix in a pattern.
        for key, tag in {fold(tag): tag for tag in whole}.items():
            folders[key][note.topic] += 1
            spellings[key][tag] += 1
    uses = {spellings[key].most_common(1)[0][0]: counts for key, counts in folders.items()}
    staying: dict[tuple[str, ...], list[str]] = defaultdict(list)
    # The most used spelling that can follow a # stays, and no tag is renamed to one that is itself to be renamed.
    for tag in sorted(uses, key=lambda tag: (" " in tag, -uses[tag].total(), tag != tag.lower(), -len(tag), tag)):
        rivals = staying[_family(tag)]
        sureness, to = max(((_sureness(tag, other, uses), other) for other in rivals), default=(0, ""))
        if not sureness:
            rivals.append(tag)
        elif any(map(scope.covers, uses[tag])):
            yield Suggestion(
                kind="tags",
                sureness=sureness,
                reason=msg(
                    "#{tag}, on {notes}, looks like #{to}, on {total:,}.",
                    tag=tag,
                    notes=counted_notes(uses[tag].total()),
                    to=to,
                    total=uses[to].total(),
                ),
                args={"tag": tag, "to": to, "folder": scope.folder},
                claims=[claim("tags", tag, to)],
            )


def _family(tag: str) -> tuple[str, ...]:
    """Synonyms have one parent tag, one first letter and the same figures and signs: c is not c++, nor v2 v3."""
    parent, _, name = fold(tag).rpartition("/")
    return parent, name[:1], *re.findall(r"\d++(?![a-z]$)|[+#]", name)


def _sureness(tag: str, other: str, uses: dict[str, Counter[str]]) -> float:
    ours, theirs = _joined(tag), _joined(other)
    if ours == theirs:
        return 0.98
    # A resemblance in spelling counts only when the two are used in the same folders.
    together = sum(count for topic, count in uses[tag].items() if topic in uses[other]) / uses[tag].total()
    if together < _SAME_FOLDERS or not (ours + theirs).isascii():
        return 0
    if _is_one_word(ours, theirs):
        return 0.9
    if _abbreviates(*sorted([tag, other], key=len)):
        return 0.7
    return 0.75 if 3 * uses[tag].total() <= uses[other].total() and _is_mistyped(ours, theirs) else 0


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\s_-]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition("/")[2])))


def _joined(name: str) -> str:
    """Without separators, except between figures: 1-12 is not 11-2."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(_parts(name)))


def _is_one_word(ours: str, theirs: str) -> bool:
    """In the singular or the plural. Other endings make another word, as in process and processed."""
    short, long = sorted([ours, theirs], key=len)
    plurals = (f"{short}s", f"{short}es", f"{short.removesuffix('y')}ies")
    return short == long or (long in plurals and bool(_PLURAL.search(long)) and short not in ("new", "http", "window"))


def _abbreviates(short: str, long: str) -> bool:
    """As ml, k8s and js do."""
    short, parts, long = _joined(short), _parts(long), _joined(long)
    initials = "".join(part[0] for part in parts) if len(parts) > 2 and short not in parts else None
    return short in (initials, f"{long[:1]}{len(long) - 2}{long[-1:]}") or _SHORT_FORMS.get(short) == long


def _is_mistyped(typed: str, meant: str) -> bool:
    """By one letter too many or too few, or two swapped. Another letter, or another ending, is often another word."""
    short, long = sorted([typed, meant], key=len)
    if len(short) < _SHORTEST_TO_MISSPELL:
        return False
    inside = range(1, len(long) - 1)
    return any(
        short in (long[:at] + long[at + 1 :], long[:at] + long[at + 1] + long[at] + long[at + 2 :]) for at in inside
    )
