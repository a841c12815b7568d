"""Applies a library's rules to one note."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from librarian.files.names import fold
from librarian.note import Note
from librarian.rules.dates import PLACEHOLDER, dated
from librarian.rules.matching import has_tag, meets
from librarian.rules.patterns import RunawayPatternError
from librarian.rules.schema import Rule, Rules
from librarian.subfolders import is_subfolder
from librarian.text.front_matter import Unquoted
from librarian.wording import ruled_folder
from state.i18n import msg
from state.text.chinese import CHINESE

_NO_TEXT = re.compile(r"true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?|\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Outcome:
    """What the rules say of a note."""

    rules: list[Rule] = field(default_factory=list)
    """Those that apply. The one that decides is first."""
    stays: str | None = None
    """Why it is left alone, as the end of a sentence."""
    folder: str | None = None
    tags: list[str] = field(default_factory=list)
    properties: dict[str, str | list[str]] = field(default_factory=dict)

    @property
    def rule(self) -> str | None:
        return self.rules[0].label if self.rules else None

    @property
    def reason(self) -> str:
        return msg("Your rule “{rule}” files it under {folder}.", rule=self.rule, folder=ruled_folder(self.folder))

    def added_to(self, guessed: Mapping[str, str | list[str]]) -> dict[str, str | list[str]]:
        """The properties to give a note. The rules' come before those that were guessed."""
        tags = {tag.casefold(): tag for tag in (*guessed.get("tags", ()), *self.tags)}
        return {
            **guessed,
            **{key: _typed(value) for key, value in self.properties.items()},
            "tags": list(tags.values()),
        }


class Rulebook:
    """Leaving alone comes before all else. Then the first rule with a folder decides, and those with none add to it."""

    def __init__(self, rules: Rules, inbox: str) -> None:
        """`inbox` is the path by which a rule names the inbox."""
        self.rules, self._hold_tags, self._inbox = rules.rules, rules.hold_tags, inbox
        self._known: dict[tuple[str, str, float], Outcome] = {}
        self._leaving = [rule for rule in self.rules if rule.leave]
        self.leaves_by_content = any(rule.when.given().keys() - {"path"} for rule in self._leaving)
        self._folders = {fold(rule.folder) for rule in self.rules if rule.folder}
        parts = (PLACEHOLDER.split(folder)[::2] for folder in self._folders if "{" in folder)
        self._dated_folders = [re.compile(r"\d+".join(map(re.escape, each))) for each in parts]

    def outcome(self, note: Note) -> Outcome:
        key = note.name, note.digest, note.modified  # The survey and each plan ask about the same note.
        if key not in self._known:
            self._known[key] = self._outcome(note, [rule for rule in self.rules if not rule.never_file_into])
        return self._known[key]

    def leaving(self, note: Note) -> Outcome:
        """Only whether it stays."""
        return self._outcome(note, self._leaving)

    def sends_to(self, folder: str) -> bool:
        return fold(folder) in self._folders or any(each.fullmatch(fold(folder)) for each in self._dated_folders)

    def _outcome(self, note: Note, rules: list[Rule]) -> Outcome:
        path = f"{self._inbox}/{note.relative_name}" if note.in_inbox else note.name
        if is_subfolder(note.name):  # One invoice among its notes does not make it an invoice.
            note = replace(note, body="")
        applying: list[Rule] = []
        for rule in sorted(rules, key=lambda each: (not each.leave, each.folder is None)):
            if rule.folder and applying:
                continue
            try:
                if meets(rule.when, note, path):
                    applying.append(rule)
            except RunawayPatternError as error:
                return Outcome(
                    [rule], msg("the rule “{rule}” cannot be checked: {error}", rule=rule.label, error=error)
                )
            if applying and rule.leave:
                return Outcome([rule], msg("your rule “{rule}” says to leave it alone", rule=rule.label))
        if held := self._hold_tag(note):
            return Outcome([], msg("it is tagged #{tag}, so it is not ready", tag=held))
        folder = applying[0].folder if applying else None
        return Outcome(
            applying,
            folder=folder and ("" if folder == "." else dated(folder, note)),
            tags=list({tag.casefold(): tag for rule in applying for tag in rule.tags}.values()),
            properties={key: value for rule in reversed(applying) for key, value in rule.properties.items()},
        )

    def _hold_tag(self, note: Note) -> str | None:
        text = fold(note.front.text + note.body)  # Far quicker than finding every note's tags.
        present = (tag for tag in self._hold_tags if fold(tag) in text)
        return next((tag for tag in present if has_tag(note, tag) or _follows_chinese(tag, note)), None)


def _follows_chinese(tag: str, note: Note) -> bool:
    """With no space before it, as Chinese is typed. An editor sees no tag there, but its writer meant one."""
    return bool(re.search(rf"(?i)(?<=[{CHINESE}，。；！？）])#{re.escape(tag)}(?![\w-])(?!\]\]|\))", note.body))


def _typed(value: str | list[str]) -> str | list[str]:
    return Unquoted(value) if isinstance(value, str) and _NO_TEXT.fullmatch(value) else value
