"""Finds the folder that some words name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from librarian.files.names import fold
from librarian.rules.patterns import is_same_noun, words_of
from librarian.rules.sentences.instruction import QUOTES, UnclearError, pattern, unquoted
from state.i18n import msg
from state.text.lists import any_of

_AROUND = pattern(
    r"(?:(?:the|my|our|an?) |我的)?"
    r"(?:(?P<before>(?:new )?(?:sub)?(?:folder|directory)(?: called| named)? |文件夹|目录) ?)?"
    r"(?P<name>.+?)(?P<after> (?:sub)?(?:folder|directory)| ?(?:这个)?(?:文件夹|文件夾|資料夾|目录))?"
    r" ?(?:[里中下内裡][面边]?去?)?"
)
_NUMBERING = re.compile(r"^[\W\d_]+(?=[^\W\d_])")
_YEAR = pattern(r"<year>|\[year\]|\bYYYY\b|[{<]年份?[}>]")
_MONTH = pattern(r"<month>|\[month\]|(?<=[/-])MM\b|[{<]月份?[}>]")


class Place(NamedTuple):
    """A folder as the library spells it, or as it was said if there is none."""

    path: str
    exists: bool
    """For a path, its first folder does."""
    is_marked: bool
    """The words call it a folder, or are a path or in quotes."""

    @property
    def is_folder(self) -> bool:
        return self.exists or self.is_marked


def place_named(words: str, folders: Sequence[str]) -> Place:
    """Raises UnclearError if several folders have the name."""
    found = _AROUND.fullmatch(words.strip())
    said = found["name"] if found else words
    name = _MONTH.sub("{month}", _YEAR.sub("{year}", unquoted(said).replace("\\", "/"))).rstrip("/")
    is_marked = bool(found and (found["before"] or found["after"])) or "/" in said or said[:1] in QUOTES
    for whole in (unquoted(words), name, name.lstrip("/")):
        if folder := _folder_called(whole, folders):
            return Place(folder, True, is_marked)
    parts = name.split("/")
    for count in range(len(parts) - 1, 0, -1):
        if folder := _folder_called("/".join(parts[:count]), folders):
            return Place("/".join([folder, *parts[count:]]), True, True)
    return Place(name, False, is_marked)


def _folder_called(name: str, folders: Sequence[str]) -> str | None:
    """By its path, else by the end of its path, else loosely: Archive is "04 Archives"."""
    wanted, words = fold(name), words_of(name)
    exact = [folder for folder in folders if fold(folder) == wanted]
    ending = exact or [folder for folder in folders if fold(folder).endswith(f"/{wanted}")]
    found = ending or [folder for folder in folders if words and "/" not in name and _is_loosely(words, folder)]
    if len(found) > 1 and not exact:
        raise UnclearError(msg("{name} could be {folders}", name=name, folders=any_of(found[:3])))
    return found[0] if found else None


def _is_loosely(words: list[str], folder: str) -> bool:
    own = words_of(_NUMBERING.sub("", folder.rpartition("/")[2]))
    return len(own) == len(words) and all(map(is_same_noun, own, words))
