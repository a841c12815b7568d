"""One library's rules, as commands and runs change them."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from ledger.ledger import Ledger
from librarian.collection import Collection
from librarian.files.walk import scan_folder
from librarian.filing.destinations import topic_folder
from librarian.rules import read_rules
from librarian.rules.dates import PLACEHOLDER
from librarian.rules.editing import add_rule, overruling, remove_rule, same_rule, with_rule
from librarian.rules.schema import Rule, Rules
from librarian.vault import Vault, inbox_path
from state.errors import DeskhandError, UsageError
from state.i18n import msg


class RuleFile:
    """Reads and changes library.yaml, under the library's lock."""

    def __init__(self, ledger: Ledger, library: Path, inbox: Path | None) -> None:
        self.library, self.inbox, self._ledger = library, inbox, ledger

    def read(self) -> Rules:
        return read_rules(self.library)

    @cached_property
    def folders(self) -> list[str]:
        """Every folder that a rule could name, in the library and in the inbox."""
        foreign = Vault(self.library, self.inbox).foreign
        own = scan_folder(self.library, "", self.inbox, foreign).folders
        if self.inbox is None or not self.inbox.is_dir():
            return own
        return own + scan_folder(self.inbox, f"{inbox_path(self.library, self.inbox)}/", self.library, foreign).folders

    def with_added(self, rules: Rules, rule: Rule) -> Rules:
        """The rules as they would be. Raises UsageError if the new one could not be followed."""
        # One that another rule has since overruled is said anew, to come first again.
        if (twin := same_rule(rule, rules.rules)) and not overruling(twin, rules):
            return rules
        try:
            changed, _ = with_rule(rules, rule)
        except UsageError as error:
            raise UsageError(
                msg("That cannot hold: {error} Remove or change the other one first.", error=error)
            ) from error
        self.check_folder(rule, changed)
        return changed

    def check_folder(self, rule: Rule, rules: Rules) -> None:
        """For what only the disk and the vault's settings can tell, such as that the folder is a file."""
        if rule.folder not in (None, "."):
            try:
                topic_folder(
                    Collection(self.library, self.inbox, Path(), rules), PLACEHOLDER.sub("0", str(rule.folder))
                )
            except DeskhandError as error:
                raise UsageError(str(error)) from error

    def add(self, rule: Rule) -> None:
        with self._ledger.locks.hold("scope", str(self.library)):
            if self.with_added(rules := self.read(), rule) != rules:
                add_rule(self.library, rule)

    def remove(self, is_meant: Callable[[Rule], bool]) -> list[Rule]:
        with self._ledger.locks.hold("scope", str(self.library)):
            meant = [(at, rule) for at, rule in enumerate(self.read().rules) if is_meant(rule)]
            for at, _ in reversed(meant):
                remove_rule(self.library, at)
        return [rule for _, rule in meant]
