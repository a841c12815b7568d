"""The rule service, which the command line calls."""

import operator
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ledger.ledger import Ledger
from librarian.collection import Collection
from librarian.files.disk import as_text
from librarian.files.names import fold
from librarian.note import INBOX
from librarian.rules import RULES_FILE
from librarian.rules.editing import overruling, same_rule
from librarian.rules.schema import Rule, Rules
from memory.search.text import sentences
from nodes.playbooks.folders import usable_folder, usable_library
from state.config.settings import Settings, fingerprint
from state.errors import NotAllowedError, NotFoundError, UsageError
from state.i18n import msg
from state.rules import AddedRules, RuleListing, RuleView, Trial
from state.runs import Person
from state.text.validation_errors import suggest
from tools.notes.rules.offers import notice_of_offer, offers_made, open_offers
from tools.notes.rules.rule_file import RuleFile
from tools.notes.rules.spoken import SpokenRules, may_make_rules
from tools.notes.rules.trials import try_rules


class RuleService:
    """Lists, adds, removes and tries one library's rules."""

    def __init__(
        self, settings: Settings, ledger: Ledger, person: Person, library: Path | None = None, inbox: Path | None = None
    ) -> None:
        if not may_make_rules(settings.config, ledger, person.name):
            raise NotAllowedError(msg("{name} may not use the library's rules.", name=person.name))
        notes = settings.config.notes
        if not (library := library or notes.library):
            raise UsageError(msg("No library is set. Name it with --library DIR, or run: deskhand init"))
        library = usable_library(library)
        inbox = usable_folder("inbox", inbox) if inbox else notes.inbox if library == notes.library else None
        self._settings, self._ledger, self._user = settings, ledger, person.name
        self._file = RuleFile(ledger, library, inbox if inbox and inbox.is_dir() else None)
        self._spoken = SpokenRules(ledger, person.name, self._file)

    def listing(self) -> RuleListing:
        """With the rules of facts that were stated before the library was known."""
        rules = self._spoken.as_followed()
        offers = open_offers(self._file, offers_made(self._ledger, self._user, str(self._file.library)))
        return RuleListing(
            file=self._file.library / RULES_FILE,
            rules=[self._view(rule, rules) for rule in rules.rules],
            ignore=rules.ignore or [],
            never_file_into=rules.never_file_into or [],
            hold_tags=rules.hold_tags,
            quiet_seconds=rules.quiet_seconds,
            notices=list(map(notice_of_offer, offers)),
        )

    def read(self, text: str) -> list[Rule]:
        from librarian.rules.sentences import NO_RULE, Reading, read_sentence

        rules = []
        for sentence in sentences(text) or [text]:
            reading = read_sentence(sentence, lambda: self._file.folders, is_a_rule=True) or Reading(problem=NO_RULE)
            if reading.problem:
                raise UsageError(
                    msg(
                        "Nothing was added for “{sentence}”: {problem}. "
                        "Say it like “Invoices go to the Finance folder”, or use the options in: "
                        "deskhand rules add --help",
                        sentence=sentence,
                        problem=reading.problem,
                    )
                )
            rules += reading.rules
        return rules

    def add(self, new: Sequence[Rule], name: str = "", dry_run: bool = False) -> AddedRules:
        before = after = self._spoken.as_followed()
        if name.isdigit() or (name and any(fold(name) == fold(rule.name) for rule in before.rules)):
            raise UsageError(msg("“{name}” is a number or the name of another rule. Choose another name.", name=name))
        new = [rule.model_copy(update={"name": name}) if name else rule for rule in new]
        for rule in new:  # All are checked before one is written.
            after = self._file.with_added(after, rule)
        if not dry_run:
            self._spoken.follow()
            for rule in new:
                self._file.add(rule)
        own = [twin for rule in new if (twin := same_rule(rule, after.rules))]
        labels = {rule.label for rule in own}
        return AddedRules(
            rules=[self._view(rule, after) for rule in own],
            is_new=after != before,
            dry_run=dry_run,
            remarks=[remark for rule in own for remark in self._remarks(rule, after)],
            matches=[each for each in self._trials(after, []) if labels.intersection(each.rules)],
        )

    def remove(self, which: str) -> RuleView:
        self._spoken.follow()
        rules = self._file.read()
        for number, rule in enumerate(rules.rules, 1):
            if fold(which.strip()) in (str(number), fold(rule.label)):
                view = self._view(rule, rules)
                self._file.remove(partial(operator.eq, rule))
                return view
        close = suggest(which, [rule.label for rule in rules.rules])
        raise NotFoundError(
            msg(
                "There is no rule {which}.{suggestion} List them with: deskhand rules list",
                which=which,
                suggestion=close,
            )
        )

    def test(self, files: Sequence[Path]) -> list[Trial]:
        if not files and self._file.inbox is None:
            raise UsageError(msg("No inbox is set. Name some files, or the inbox with --inbox DIR."))
        return self._trials(self._spoken.as_followed(), files)

    def _trials(self, rules: Rules, files: Sequence[Path]) -> list[Trial]:
        own, subfolders = self._collection(self._file.inbox, rules), self._settings.config.notes.subfolders
        if not files:
            return try_rules(own, own.inbox_files, subfolders)
        trials = []
        for file in files:
            places = [file.expanduser(), *(root / file for root in (own.inbox, own.library) if root)]
            if (path := next((each.resolve() for each in places if each.is_file()), None)) is None:
                raise UsageError(
                    msg("There is no file {file}, here or in the inbox or the library.", file=as_text(file))
                )
            name = own.name_at(as_text(path.as_posix()))
            # A file from elsewhere is tried as if its folder were the inbox.
            collection = own if name else self._collection(path.parent, rules)
            trials += try_rules(collection, [name or INBOX + as_text(path.name)], subfolders if name else "split")
        return trials

    def _collection(self, inbox: Path | None, rules: Rules) -> Collection:
        library = self._file.library
        return Collection(library, inbox, self._settings.folder("cache", fingerprint(str(library))), rules)

    def _view(self, rule: Rule, rules: Rules) -> RuleView:
        problem = (first := overruling(rule, rules)) and msg(
            "It files nothing, since “{label}” comes first.", label=first.label
        )
        try:
            self._file.check_folder(rule, rules)
        except UsageError as error:
            problem = str(error)
        shown = {"name": rule.name, "description": rule.in_words(), "rule": rule.as_written(), "memory": rule.memory}
        return RuleView.model_validate(shown | {"number": rules.rules.index(rule) + 1, "problem": problem})

    def _remarks(self, rule: Rule, rules: Rules) -> list[str]:
        remarks = [
            msg("It overrules “{label}”, which now files nothing.", label=other.label)
            for other in rules.rules
            if overruling(other, rules) == rule
        ]
        folder = (rule.folder or "").partition("{")[0].rpartition("/")[0] if "{" in str(rule.folder) else rule.folder
        if folder and folder != "." and fold(folder) not in map(fold, self._file.folders):
            close = suggest(folder, self._file.folders)
            remarks.append(
                msg(
                    "The folder {folder} does not exist yet, and is made for the first note.{suggestion}",
                    folder=folder,
                    suggestion=close,
                )
            )
        return remarks
