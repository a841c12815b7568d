"""Phrases that many messages about notes share."""

from collections.abc import Iterable

from state.errors import DeskhandError
from state.i18n import Localizable, join, msg, plural, unless_changed


class ClauseError(DeskhandError):
    """It is raised with no full stop, so that its message can also end another sentence."""

    def __str__(self) -> str:
        return as_sentence(self.args[0])


def as_sentence(clause: str) -> str:
    return msg("{clause}.", clause=clause)


def as_clause(error: DeskhandError) -> str:
    return str(error.args[0]) if isinstance(error, ClauseError) else unless_changed(str(error), str(error).rstrip("."))


def first_line(lines: str) -> str:
    """Of a text that `join` made of lines."""
    line = lines.partition("\n")[0]
    if isinstance(lines, Localizable) and lines.code[0] == "\n" and isinstance(code := lines.code[1][0], list):
        return Localizable(line, code)
    return unless_changed(lines, line)


def comma_list(names: Iterable[str]) -> str:
    return join(msg(", "), names)


def counted_notes(count: int) -> str:
    return plural("1 note", "{count:,} notes", count)


def counted_files(count: int) -> str:
    return plural("1 file", "{count:,} files", count)


def folder_or_top(folder: str) -> str:
    return folder or msg("the top of the library")


def ruled_folder(folder: str | None) -> str:
    """The folder of a rule, which writes the top as a dot."""
    return folder if folder and folder != "." else msg("the top folder")
