"""Deletes what changes to files keep in `saved/`, once no undo can need it."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ledger.ledger import Ledger
from librarian.changes.backups import Backup
from librarian.changes.journal import FileChange
from state.actions import RAN, Action, ActionStatus
from state.atomic_write import discard
from state.config.settings import Settings
from state.errors import DeskhandError
from tools.notes.changes.fetching import FetchLinks, journal_of, journal_path

_SAVED_BY_A_CHANGE = re.compile(r"[0-9a-f]{64}(\.undoing)?|[0-9a-f]{32}\.fetch")


class _Change(NamedTuple):
    action: Action
    files: FileChange
    backup: Backup
    saved_files: set[Path]


def files_changed_by(action: Action, saved: Path) -> FileChange | None:
    change = action.call.change
    if not (action.scope and isinstance(change, dict)):
        return None
    if action.call.tool == FetchLinks.name:
        return journal.files if "id" in change and (journal := journal_of(saved, change)) else None
    return FileChange.model_validate(change["files"]) if "files" in change else None


def delete_backups(settings: Settings, ledger: Ledger, run_ids: Collection[str]) -> None:
    """Call it while the ledger still has these runs' calls. They can then no longer be undone."""
    saved = settings.folder("saved")
    changes = list(_changes(ledger, saved))
    # The same change, made again by another run, has the same backup.
    needed = {path for each in changes if each.action.run not in run_ids for path in each.saved_files}
    for path in {path for each in changes for path in each.saved_files} - needed:
        discard(path)


def prune_backups(settings: Settings, ledger: Ledger, before: float) -> None:
    """Delete the old ones that no action names any more, and the bytes that undo takes from a file itself."""
    saved = settings.folder("saved")
    # Listed first, since an action is recorded before its backup is written.
    unused = {path for path in saved.iterdir() if _SAVED_BY_A_CHANGE.fullmatch(path.name)}
    for change in _changes(ledger, saved):
        unused -= change.saved_files
        if change.action.status == ActionStatus.DONE:  # Version 0.1.0 saved each file that it moved.
            with ledger.locks.hold("scope", str(change.action.scope)), suppress(DeskhandError):
                change.backup.keep_only(change.files.overwritten)
    for path in unused:
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < before:
                path.unlink()


def _changes(ledger: Ledger, saved: Path) -> Iterator[_Change]:
    for run in ledger.runs.latest():
        for action in ledger.actions.of_run(run.id, *RAN, ActionStatus.STARTED) if run.library else ():
            if files := files_changed_by(action, saved):
                backup, call = files.backup(saved), action.call
                journals = [journal_path(saved, call.change)] if call.tool == FetchLinks.name else []
                yield _Change(action, files, backup, {backup.path, backup.undo_mark, *journals})
