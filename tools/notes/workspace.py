"""A run's inbox and library, and what of them a model may see."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from librarian.note import Note, has_note_suffix
from librarian.privacy import Privacy
from librarian.subfolders import is_subfolder
from librarian.subfolders.members import members_of
from memory.facts import notes_preferences
from memory.store import MemoryStore
from state.config.schema import NotesSettings
from state.config.settings import fingerprint
from state.errors import DeskhandError
from state.i18n import join, msg
from state.text.lists import any_of
from tools.contract import Context
from tools.notes.changes.lineage import Lineage
from tools.notes.changes.moved_folders import MovedFolders
from tools.notes.names import near_matches, notes_called

if TYPE_CHECKING:
    from librarian.collection import Collection
    from librarian.rules.schema import Rules


class Workspace:
    """The folders, settings and cached notes that a run's note tools share."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.scope = str(context.run.library) if context.run.library else None
        self.has_changed = False

    @cached_property
    def options(self) -> NotesSettings:
        """The config's, changed by what the user's profile asks for."""
        wanted = notes_preferences(MemoryStore(self.context.ledger, self.context.run.user))
        options = self.context.settings.config.notes.model_copy(update=wanted)
        # Someone who sets the length of summaries wants them.
        is_implied = options.summaries is None and "summary_limit" in options.model_fields_set
        return options.model_copy(update={"summaries": True}) if is_implied else options

    @property
    def saved(self) -> Path:
        """Where the old bytes of changed files are kept."""
        return self.context.settings.folder("saved")

    @cached_property
    def collection(self) -> "Collection":
        """Read once for all the changes that are planned together."""
        return self.fresh_collection()

    def fresh_collection(self) -> "Collection":
        run = self.context.run
        if run.library is None:
            raise DeskhandError(msg("No library is set. The owner can set one with: deskhand init"))
        return self.collection_at(run.library, run.inbox, self._rules_to_come if run.dry_run else None)

    @cached_property
    def _rules_to_come(self) -> "Rules | None":
        """A dry run makes no rule of a fact, but plans as if it had."""
        from tools.notes.rules.rule_file import RuleFile
        from tools.notes.rules.spoken import SpokenRules

        ledger, run = self.context.ledger, self.context.run
        if run.library is None or run.is_scratch:
            return None
        return SpokenRules(ledger, run.user, RuleFile(ledger, run.library, run.inbox)).as_followed()

    def collection_at(self, library: Path, inbox: Path | None, rules: "Rules | None" = None) -> "Collection":
        from librarian.collection import Collection

        return Collection(library, inbox, self.context.settings.folder("cache", fingerprint(str(library))), rules)

    @cached_property
    def moved_folders(self) -> MovedFolders:
        return MovedFolders(self.context, self.collection_at)

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.saved / f"{fingerprint(str(self.scope))}.lineage")

    @cached_property
    def merges(self) -> Lineage:
        """Leads from each note that a merge made to the note that it was."""
        return Lineage(self.saved / f"{fingerprint(str(self.scope))}.merges")

    def up_to_date(self) -> "Collection":
        """For a plan that needs the lists of notes, which the run's own changes leave behind."""
        if self.has_changed:
            self.clear_cache()
        return self.collection

    def invalidate_cache(self, paths: Iterable[str] | None = None) -> None:
        """Bring what is known of links up to date, for these files or for all."""
        if "collection" in self.__dict__ and "links" in self.collection.__dict__:
            self.collection.links.refresh(paths)

    def clear_cache(self) -> None:
        """The next use reads the folders again."""
        self.__dict__.pop("collection", None)
        self.has_changed = False

    @cached_property
    def privacy(self) -> Privacy:
        return Privacy(self.options.private, self.collection.library, self.collection.inbox)

    def is_private(self, name: str) -> bool:
        """With rules set, so is a file whose tags cannot be read."""
        try:
            if self.privacy and is_subfolder(name):
                members = members_of(name, self.collection.inbox_files)
                return any(
                    self.is_private(each) if has_note_suffix(each) else self.privacy.hides_path(each)
                    for each in members
                )
            return bool(self.privacy) and self.privacy.hides(self.collection.read(name))
        except DeskhandError:
            return True

    def public(self, notes: Sequence[Note], collection: "Collection") -> list[Note]:
        """Less the private notes, and their copies and versions in the inbox, which no rule covers yet."""
        notes = self.privacy.public(notes)
        arrivals = [note for note in notes if note.in_inbox]
        if not (self.privacy and arrivals):
            return notes
        from librarian.duplicates.versions import sharing_text

        private = list(filter(self.privacy.hides, collection.library_notes + collection.inbox_notes))
        hidden = sharing_text(arrivals, private)
        return [note for note in notes if note.name not in hidden]

    def file_names(self, *, library: bool) -> list[str]:
        """The inbox's files, and perhaps the library's notes. Empty if they cannot be listed: a call will say why."""
        try:
            collection = self.fresh_collection()
            return collection.inbox_files + (collection.note_names if library else [])
        except DeskhandError:
            return []

    def public_topics(self, collection: "Collection") -> list[str]:
        return [topic for topic in collection.topics if not self.privacy.hides_path(topic)]

    def note(self, name: str, even_private: bool = False) -> Note:
        """To a model, a private note looks like one that does not exist."""
        try:
            note = self.collection.read(name)
            # A subfolder is read as the text of all its notes, so only the playbook may have one.
            if even_private or (
                not (is_subfolder(name) and self.privacy) and self.public([note], self.fresh_collection())
            ):
                return note
        except DeskhandError:
            if self.context.run.job or (os.path.lexists(self.collection.path(name)) and not self.privacy):
                raise
        missing = msg("There is no note {name}.", name=name)
        if self.privacy:
            missing = msg("There is no note {name}, or it is private.", name=name)
        if close := near_matches(name, self._public_notes()):
            raise DeskhandError(missing + msg(" Did you mean {name}?", name=any_of(close)))
        raise DeskhandError(join(" ", [missing, msg("Take its name from a listing or a search.")]))

    def full_name(self, name: str) -> str:
        """The one note that a model means by a title or a short name. Otherwise, and in a job, the name as it is."""
        with suppress(DeskhandError):
            if self.context.run.job or is_subfolder(name) or os.path.isfile(self.collection.path(name)):  # noqa: PTH113 - It never raises.
                return name
        called = notes_called(name, self._public_notes()) if self.context.run.library else []
        return called[0].name if len(called) == 1 else name

    def _public_notes(self) -> list[Note]:
        collection = self.fresh_collection()
        return self.public(collection.inbox_notes + collection.library_notes, collection)
