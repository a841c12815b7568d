"""Tells the subfolders whose notes belong together from those that only collect notes."""

from collections import defaultdict
from dataclasses import dataclass

from librarian.collection import Collection
from librarian.folder_notes import PLUGIN, folder_notes, folders_above
from librarian.note import INBOX, has_note_suffix
from librarian.subfolders import Mode
from librarian.subfolders.members import members_of
from librarian.subfolders.standing import standing_notes
from librarian.text.notion import is_notion_file
from state.i18n import msg


@dataclass(frozen=True)
class Subfolder:
    """An inbox subfolder that is to move as one, and why."""

    name: str
    files: list[str]
    reason: str


def whole_subfolders(collection: Collection, mode: Mode) -> list[Subfolder]:
    """None of them is in another. Only "whole" takes a subfolder that shows no sign of being one thing."""
    paths = [name.removeprefix(INBOX) for name in collection.inbox_files]
    if mode == "split" or not (folders := folders_above(paths)):
        return []
    notes_for = defaultdict(list)
    standing = standing_notes(collection)
    for note, folder in folder_notes(paths, collection.vault.plugin_settings(PLUGIN)).items():
        if INBOX + note not in standing:
            notes_for[folder].append(note)
    found: list[Subfolder] = []
    taken: set[str] = set()
    for folder in sorted(folders, key=lambda folder: (folder.count("/"), folder)):
        if not taken.isdisjoint(folders_above([folder])):
            continue
        name = f"{INBOX}{folder}/"
        files = [file for file in members_of(name, collection.inbox_files) if file not in taken]
        if reason := _reason(collection, name, files, notes_for[folder], mode):
            found.append(Subfolder(name, files, reason))
            taken |= {folder, *files}
    return found


def _reason(collection: Collection, name: str, files: list[str], own_notes: list[str], mode: Mode) -> str | None:
    pages = [file for file in files if has_note_suffix(file) or is_notion_file(file, ".csv", ".html")]
    exported = sum(is_notion_file(file, ".md", ".csv", ".html") for file in pages)
    if exported > 1 and 2 * exported >= len(pages):
        return msg("It is a Notion export")
    if own_notes and len(pages) > 1:
        return msg("It has a folder note, {note}", note=own_notes[0])
    if mode != "whole" or name.count("/") > 1:
        return None
    has_notes = any(page.startswith(name) for page in pages)
    return (
        msg("Subfolders are set to move whole") if has_notes or not _are_attachments(collection, name, files) else None
    )


def _are_attachments(collection: Collection, name: str, files: list[str]) -> bool:
    """Those of a saved web page, of the note beside them, or of notes that link to them."""
    is_linked = (collection.links.is_linked(collection.location(file)) for file in files)
    return name.endswith("_files/") or not files[0].startswith(name) or any(is_linked)
