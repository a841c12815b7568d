"""The folder of a kind that has a name: where the library's notes of that kind are, or the folder named for it."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from librarian.conventions.dates import day_of
from librarian.conventions.kinds.names import kind_named
from librarian.conventions.kinds.traits import kind_trait
from librarian.conventions.moment import render
from librarian.index.cards import Card
from librarian.index.hashes import Postings, hashes_of
from librarian.note import Note
from librarian.wording import folder_or_top
from state.i18n import join, msg

_FEWEST_NOTES, _FEWEST_AMONG_OTHERS = 2, 10
_SURE_SHARE = 0.9
_DATED_END = re.compile(r"(?:/(?:19|20)\d\d(?:/(?:\d{4}-)?\d\d|-\d\d)?)?$")


@dataclass(frozen=True)
class KindFolder:
    """Where notes of one kind go."""

    folder: str
    sure: bool
    reason: str


class KindFolders:
    """Answers for the `kinds` that it was made with."""

    def __init__(self, cards: Sequence[Card], folders: Sequence[str], kinds: set[str], by_subject: bool) -> None:
        """In a library that may be sorted `by_subject`, a few notes of one kind can share a folder by chance."""
        self._by_subject = by_subject
        self._cards = cards
        self._folders = folders
        self._postings = Postings([card.traits for card in cards], [hashes_of(map(kind_trait, kinds))])
        self._sizes = Counter(_undated(card.topic) for card in cards)
        self._found = {kind: self._folder_of(kind) for kind in kinds}

    def folder_for(self, note: Note, kinds: Sequence[str]) -> KindFolder | None:
        found = [folder for kind in kinds if (folder := self._found[kind])]
        if not found:
            return None
        best = max(found, key=lambda each: each.sure)
        is_sure = best.sure and all(each.folder == best.folder for each in found)
        if not (pattern := self._dated_subfolders.get(best.folder)):
            return KindFolder(best.folder, is_sure, best.reason)
        if day := day_of(note):
            return KindFolder(f"{best.folder}/{render(pattern, day)}", is_sure, best.reason)
        return KindFolder(
            best.folder, False, join(" ", [best.reason, msg("They are sorted by date, and it has none.")])
        )

    def _folder_of(self, kind: str) -> KindFolder | None:
        holders = self._postings.holders_of_all(hashes_of([kind_trait(kind)]))
        homes = Counter(_undated(self._cards[at].topic) for at in holders)
        named = self._named.get(kind, [])
        if len(named) == 1 and 2 * homes[named[0]] >= homes.total():
            # With subfolders, the classifier must choose. An empty folder has not shown what belongs in it.
            if any(folder.startswith(f"{named[0]}/") for folder in self._sizes):
                return None
            is_sure = self._sizes[named[0]] > 0 and homes[named[0]] >= _SURE_SHARE * homes.total()
            return KindFolder(named[0], is_sure, msg("It is of the kind that {folder} is named for.", folder=named[0]))
        for folder, count in homes.most_common(1):
            if 2 * count > homes.total():
                is_among_others = self._by_subject and 2 * count < self._sizes[folder]
                fewest = _FEWEST_AMONG_OTHERS if is_among_others else _FEWEST_NOTES
                is_sure = count >= max(fewest, _SURE_SHARE * homes.total()) and not named
                reason = msg(
                    "Notes of its kind are in {folder}: {count} of {total}.",
                    folder=folder_or_top(folder),
                    count=count,
                    total=homes.total(),
                )
                return KindFolder(folder, is_sure, reason)
        return None

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for folder in dict.fromkeys(map(_undated, self._folders)):
            named[kind_named(posixpath.basename(folder))].append(folder)
        return named

    @cached_property
    def _dated_subfolders(self) -> dict[str, str]:
        """The format of the subfolders, for each folder that keeps most of its notes by year or month."""
        shapes: Counter[tuple[str, str]] = Counter()
        for topic, count in Counter(card.topic for card in self._cards).items():
            if end := topic.removeprefix(_undated(topic))[1:]:
                shapes[_undated(topic), re.sub(r"\d\d", "MM", re.sub(r"\d{4}", "YYYY", end))] += count
        return {folder: pattern for (folder, pattern), count in shapes.items() if 2 * count > self._sizes[folder]}


def _undated(folder: str) -> str:
    return _DATED_END.sub("", folder, count=1) if folder[-1:].isdigit() else folder
