"""Limits a search to notes with some tags, in some folders, or of some dates."""

import contextlib
import re
from calendar import monthrange
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from librarian.files.names import fold
from librarian.note import Note, stem_and_suffix
from librarian.text.tags import all_tags, is_under
from state.errors import UsageError
from state.i18n import msg

OPERATOR = re.compile(r'(?i)(?<!\S)(tag|folder|since|until):(?:"([^"]+)"|([^\s"]+))')
_PERIOD = re.compile(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?)日?|月)?|年)?")
_AGE = re.compile(r"(\d{1,4})([dw])")
_DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_/.年](\d\d?)[-_/.月](\d\d?)(?!\d)|(\d\d)(\d\d))")
_DATE_PROPERTIES = ("date", "created", "日期", "创建时间")


@dataclass(frozen=True)
class Filters:
    """A note passes if it has all the tags, is in one of the folders, and is dated within the two days."""

    tags: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    since: date = date.min
    until: date = date.max

    def __bool__(self) -> bool:
        return self != NO_FILTERS

    def with_values(self, pairs: Iterable[tuple[str, str]]) -> "Filters":
        """Each pair is "tag", "folder", "since" or "until", and its value as typed."""
        tags, folders, since, until = list(self.tags), list(self.folders), self.since, self.until
        for name, value in pairs:
            if name == "tag":
                tags.append(value.strip().lstrip("#"))
            elif name == "folder":
                folders.append(value.replace("\\", "/").removeprefix("./").strip("/"))
            elif name == "since":
                since = max(since, _period(value)[0])
            else:
                until = min(until, _period(value)[1])
        if since > until:
            raise UsageError(msg("No day is both since {since} and until {until}.", since=since, until=until))
        return Filters(tuple(tags), tuple(folders), since, until)

    def passes(self, note: Note) -> bool:
        if self.folders and not any(is_in_folder(note, folder) for folder in self.folders):
            return False
        if (self.since, self.until) != (date.min, date.max) and not self.since <= date_of(note) <= self.until:
            return False
        if not self.tags:
            return True
        text = fold(note.front.source + note.body)
        own = all_tags(note) if all(fold(tag) in text for tag in self.tags) else note.tags  # Parsing is slow.
        return all(any(is_under(tag, wanted) for tag in own) for wanted in self.tags)


NO_FILTERS = Filters()


def split_query(query: str, given: Filters, notes: Sequence[Note]) -> tuple[str, Filters]:
    """The query's words, and `given` with the filters that it writes as `tag:tea` or `folder:"My notes"`.

    What names no date, or a tag or a folder that none of `notes` has, is words, as in "docker tag:latest".
    """
    pairs = []

    def taken_out(found: re.Match[str]) -> str:
        name, value = found[1].lower(), found[2] or found[3]
        if name in ("since", "until"):
            is_filter = bool(_PERIOD.match(value) or _AGE.fullmatch(value))
        else:
            is_filter = any(map(NO_FILTERS.with_values([(name, value)]).passes, notes))
        if is_filter:
            pairs.append((name, value))
        return "" if is_filter else found[0]

    words = OPERATOR.sub(taken_out, query)
    return (words.strip(), given.with_values(pairs)) if pairs else (query, given)


def is_in_folder(note: Note, folder: str) -> bool:
    return folder in ("", ".") or fold(note.topic + "/").startswith(fold(folder + "/"))


def date_of(note: Note) -> date:
    """From its properties, else its name, else when its file was last modified."""
    for text in (*(note.front.get(key) for key in _DATE_PROPERTIES), stem_and_suffix(note.name)[0]):
        if found := _DAY.search(str(text or "")):
            with contextlib.suppress(ValueError):
                return date(*map(int, filter(None, found.groups())))
    return date.fromtimestamp(note.modified)


def _period(text: str) -> tuple[date, date]:
    """Its first and last day."""
    if age := _AGE.fullmatch(text):
        day = date.today() - timedelta(int(age[1]) * (7 if age[2] == "w" else 1))
        return day, day
    with contextlib.suppress(ValueError):
        if found := _PERIOD.fullmatch(text):
            year, month, days = int(found[1]), int(found[2] or 12), found[3]
            first = date(year, int(found[2] or 1), int(days or 1))
            return first, first if days else date(year, month, monthrange(year, month)[1])
    raise UsageError(
        msg("{text} is not a date. Write 2026, 2026-03 or 2026-03-14, or an age such as 10d or 2w.", text=repr(text))
    )
