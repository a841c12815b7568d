"""A library and its inbox, as found on disk."""

import contextlib
import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from librarian.conventions.periodic import PeriodicNotes
from librarian.documents import fingerprints_in, is_document, is_picture
from librarian.duplicates.templates import template_lines
from librarian.files.disk import as_native, as_path, as_text, read_plain_file
from librarian.files.names import FolderListings
from librarian.files.unfinished import version_of
from librarian.files.walk import Scan, scan_folder
from librarian.folder_notes import PLUGIN, folder_notes, folders_above
from librarian.links.index import LinkIndex
from librarian.locations import Locations
from librarian.naming.style import NameStyle
from librarian.note import INBOX, MAX_NOTE_BYTES, NOTE_SUFFIXES, Note, has_note_suffix, parse_note, stem_and_suffix
from librarian.rules.schema import Rules
from librarian.subfolders import is_subfolder
from librarian.subfolders.members import as_note, members_of
from librarian.vault import Vault
from librarian.wording import ClauseError, comma_list
from state.errors import DeskhandError
from state.i18n import msg

if TYPE_CHECKING:
    from librarian.documents.store import DocumentStore
    from librarian.index.cards import Card

_ATTACHMENT = msg("a note links to it, which makes it that note's attachment")


class Collection(Locations):
    """The notes, topics and links of a library and its inbox.

    Each list is read once, on first use, and does not follow later changes; `read` always goes to the disk.
    """

    def __init__(self, library: Path, inbox: Path | None, cache: Path, rules: Rules | None = None) -> None:
        """`rules` stand in for those of library.yaml."""
        super().__init__(library, inbox)
        self.cache = cache
        self._rules = rules
        self.listings = FolderListings()
        self.in_whole_subfolders: set[str] = set()
        """Inbox files that are to move with their subfolder. To be set before the inbox's notes are read."""

    @cached_property
    def vault(self) -> Vault:
        return Vault(self.library, self.inbox, self._rules)

    @cached_property
    def note_names(self) -> list[str]:
        return [name for name in self._library_scan.files if _is_note(name) and not self.vault.ignores(name)]

    @cached_property
    def periodic(self) -> PeriodicNotes:
        return PeriodicNotes(self.vault, self.note_names)

    @cached_property
    def library_notes(self) -> list[Note]:
        """Every note's text. `cards` is far quicker where it will do."""
        return self._read_all(self.note_names)[0]

    @cached_property
    def cards(self) -> list["Card"]:
        """The index's card for each of the library's notes."""
        from librarian.index.catalog import catalog

        paths = {name: as_native(self.location(name)) for name in self.note_names}
        return catalog(paths, lambda name: next(iter(self._read_all([name])[0]), None), self.cache, self.vault.encoding)

    @cached_property
    def topic_cards(self) -> list["Card"]:
        return [card for card in self.cards if self.vault.is_topic(card.topic)]

    @cached_property
    def topic_notes(self) -> list[Note]:
        """The library's notes, less those to be left alone and those in folders such as the daily notes."""
        notes = (note for note in self.library_notes if self.vault.may_tidy(note.topic))
        return [note for note in notes if not self.vault.rulebook.leaving(note).stays]

    @cached_property
    def inbox_notes(self) -> list[Note]:
        """Documents too, as the notes that they would become."""
        return self._inbox_contents[0] + self._inbox_documents[0]

    @property
    def inbox_files(self) -> list[str]:
        return self._inbox_scan.files

    @property
    def inbox_text_notes(self) -> list[Note]:
        """Without the documents, which are slow to convert."""
        return self._inbox_contents[0]

    @cached_property
    def documents(self) -> "DocumentStore":
        from librarian.documents.store import DocumentStore

        return DocumentStore(self.cache, self.vault.encoding)

    @cached_property
    def converted(self) -> dict[str, str]:
        """For the fingerprint of all that has already become a note, that note's name."""
        in_inbox = {each: note.name for note in self._inbox_contents[0] for each in fingerprints_in(note)}
        return in_inbox | {each: card.name for card in self.cards for each in card.made_from}

    @property
    def unreadable(self) -> dict[str, str]:
        """The cause for each inbox file that is not a note."""
        return self._inbox_contents[1] | self._inbox_documents[1] | self._inbox_scan.closed

    @cached_property
    def topics(self) -> list[str]:
        """Every folder, nested or empty, except those that hold only attachments or only the inbox."""
        scan = self._library_scan
        others = [*scan.files, *(f"{name}/" for name in scan.closed)]
        if self.inbox and self.inbox.is_relative_to(self.library):
            others.append(as_text(self.inbox.relative_to(self.library).as_posix()))
        without_notes = folders_above(others) - folders_above(list(filter(_is_note, scan.files)))
        return [folder for folder in scan.folders if folder not in without_notes and self.vault.is_topic(folder)]

    @cached_property
    def template_lines(self) -> set[str]:
        """The lines of the vault's templates, which say nothing of a note that has them."""
        return template_lines(self.templates)

    @cached_property
    def templates(self) -> list[Note]:
        templates = []
        for folder in self.vault.template_folders(self._library_scan.folders):
            if not os.access(f"{folder}{os.sep}", os.R_OK | os.X_OK) or folder.is_symlink():
                continue
            for name in filter(has_note_suffix, scan_folder(folder, "", self.inbox, self.vault.foreign).files):
                with contextlib.suppress(DeskhandError):
                    templates.append(_load(name, str(folder / as_path(name)), self.vault.encoding)[0])
        return templates

    @cached_property
    def links(self) -> LinkIndex:
        """Unlike the lists, it follows the disk when it is told to refresh."""
        vault = f"{as_text(self.vault.root.as_posix())}/"
        outside = [root for root in self._roots if not root.startswith(vault)]
        return LinkIndex(
            (vault, *outside),
            self.vault.is_obsidian,
            self.cache,
            self.vault.foreign,
            self.vault.logseq,
            self.vault.encoding,
        )

    @cached_property
    def name_style(self) -> NameStyle:
        stems = [stem_and_suffix(name)[0] for name in self.note_names]
        return NameStyle.of(stems, prefers_spaces=self.vault.is_obsidian or self.vault.logseq is not None)

    @cached_property
    def is_common_line(self) -> Callable[[str], bool]:
        """Whether several of the library's notes have a plain line, as they have a template's."""
        from librarian.index.catalog import common_lines

        return common_lines(self.cards)

    @cached_property
    def folder_notes(self) -> dict[str, str]:
        """The folder that each of the library's folder notes stands for."""
        return folder_notes(self.note_names, self.vault.plugin_settings(PLUGIN))

    def read(self, name: str) -> Note:
        if is_subfolder(name):
            self._note_path(name)
            if not (members := members_of(name, self.inbox_files)):
                raise ClauseError(msg("Cannot read {name}: it is gone or empty", name=name))
            return as_note(name, members, (note for each in members for note in self._read_all([each])[0]))
        if is_document(name):
            return self.documents.open(name, self._note_path(name))[0]
        return self.read_with_bytes(name)[0]

    def note_or_name(self, name: str) -> Note:
        """For the rules, which know a file that cannot be read by its name."""
        if is_picture(name) and self.why_unread(name):
            return self.name_only(name)
        try:
            return self.read(name)
        except DeskhandError:
            return self.name_only(name)

    def name_only(self, name: str) -> Note:
        version = version_of(as_path(self.location(name)))
        return parse_note(name, b"", version.modified_ns / 1e9 if version else 0)

    def read_with_bytes(self, name: str, even_a_document: bool = False) -> tuple[Note, bytes]:
        """A document's bytes are not its note's text, so only a plan that leaves them as they are may have them."""
        path = self._note_path(name)
        if is_document(name) and even_a_document:
            return self.read(name), read_plain_file(str(path), sys.maxsize)[0]
        if is_document(name):
            raise DeskhandError(msg("{name} is a document, which is never rewritten. File it first.", name=name))
        try:
            return _load(name, str(path), self.vault.encoding)
        except DeskhandError as cause:
            raise ClauseError(msg("Cannot read {name}: {cause}", name=name, cause=cause)) from cause

    def foreign_cause(self, name: str) -> str | None:
        """Why a file is no note, if it is in another program's folder."""
        contents = self.vault.foreign.contents(as_path(self.location(name)).parent)
        return contents and msg("{name} is in a folder that holds {contents}, not notes", name=name, contents=contents)

    def files_under(self, folder: str) -> list[str]:
        return [name for name in self._library_scan.files if not folder or name.startswith(f"{folder}/")]

    @cached_property
    def _library_scan(self) -> Scan:
        return scan_folder(self.library, "", self.inbox, self.vault.foreign)

    @cached_property
    def _inbox_scan(self) -> Scan:
        return scan_folder(self.inbox, INBOX, self.library, self.vault.foreign) if self.inbox else Scan()

    @cached_property
    def _inbox_contents(self) -> tuple[list[Note], dict[str, str]]:
        return self._read_all([name for name in self._inbox_scan.files if not is_document(name)])

    @cached_property
    def _inbox_documents(self) -> tuple[list[Note], dict[str, str]]:
        paths, causes, files = {}, {}, set(self._inbox_scan.files)
        for name in filter(is_document, self._inbox_scan.files):
            page, _, part = name.rpartition("_files/")
            if part and not files.isdisjoint([f"{page}.html", f"{page}.htm"]):
                causes[name] = msg("it is part of a saved web page")
            elif self.links.is_linked(self.location(name)):
                causes[name] = _ATTACHMENT
            elif is_picture(name) and (cause := self.why_unread(name)):
                causes[name] = cause
            else:
                paths[name] = as_path(self.location(name))
        notes, failures = self.documents.notes(paths) if paths else ([], {})
        return notes, causes | failures

    def why_unread(self, picture: str) -> str | None:
        """OCR is slow, and of no use for a picture that stays, or that moves as it is or with its note."""
        if self.links.is_linked(self.location(picture)):
            return _ATTACHMENT
        if picture in self.in_whole_subfolders:
            return msg("it is in a subfolder that moves as one. To have it read, organise with --subfolders split")
        outcome = self.vault.rulebook.outcome(self.name_only(picture))
        is_for_pictures = outcome.folder is not None and outcome.rules[0].when.kind
        return outcome.stays or (
            msg("your rule “{rule}” moves it as it is", rule=outcome.rule) if is_for_pictures else None
        )

    def _note_path(self, name: str) -> Path:
        path = self.path(name)
        if cause := self.foreign_cause(name):
            raise ClauseError(cause)
        return path

    def _read_all(self, names: list[str]) -> tuple[list[Note], dict[str, str]]:
        notes, causes = [], {}
        for name in names:
            try:
                notes.append(_load(name, as_native(self.location(name)), self.vault.encoding)[0])
            except DeskhandError as cause:
                causes[name] = str(cause)
        return notes, causes


def _load(name: str, path: str, encoding: str | None) -> tuple[Note, bytes]:
    # A link or a pipe is named for what it is, whatever its suffix.
    if not has_note_suffix(name) and os.path.isfile(path) and not os.path.islink(path):  # noqa: PTH113, PTH114
        raise DeskhandError(
            msg(
                "it is not Markdown or plain text ({suffixes}), or an inbox document",
                suffixes=comma_list(NOTE_SUFFIXES),
            )
        )
    data, modified = read_plain_file(path, MAX_NOTE_BYTES)
    return parse_note(name, data, modified, encoding), data


def _is_note(name: str) -> bool:
    """A text file that came with a mail is an attachment like any other."""
    return has_note_suffix(name) and not f"/{name}".rpartition("/")[0].endswith("/attachments")
