"""What a change to a user's memory does to the rules of their libraries."""

from collections.abc import Collection
from contextlib import suppress

from ledger.ledger import Ledger
from state.config.settings import Settings
from state.errors import DeskhandError
from state.memories import Memory
from state.report import RuleNotice
from tools.notes.rules.notices import notice_of_fact
from tools.notes.rules.rule_file import RuleFile
from tools.notes.rules.spoken import SpokenRules, libraries_with_rules, may_make_rules


class MemoryRules:
    """The rules that one user's facts make. A library that is out of reach catches up at its next run."""

    def __init__(self, settings: Settings, ledger: Ledger, user: str) -> None:
        self._ledger, self._user = ledger, user
        self._is_allowed = may_make_rules(settings.config, ledger, user)
        library, inbox = settings.config.notes.library, settings.config.notes.inbox
        self._file = RuleFile(ledger, library, inbox) if library and library.is_dir() else None
        self._made_in = [RuleFile(ledger, each, None) for each in libraries_with_rules(ledger, user) if each.is_dir()]

    def follow(self, fact: Memory) -> None:
        if self._file and self._is_allowed:
            with suppress(DeskhandError):  # Its notice gives the cause.
                SpokenRules(self._ledger, self._user, self._file).follow([fact.id])
        self.drop_outdated()

    def notice(self, fact: Memory) -> RuleNotice | None:
        return notice_of_fact(self._ledger, fact, self._file, self._is_allowed)

    def made_from(self, memories: Collection[str]) -> list[str]:
        """Each of their rules, in words."""
        found = []
        for file in self._made_in:
            with suppress(DeskhandError):
                found += [rule.label + ": " + rule.in_words() for rule in file.read().rules if rule.memory in memories]
        return found

    def drop_outdated(self) -> None:
        for file in self._made_in:
            with suppress(DeskhandError):
                SpokenRules(self._ledger, self._user, file).drop_outdated()
