"""A copy of a thread's notes as they were before it, worked out from the ledger and the bytes saved for undo."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from evals.harness.sandbox import LIBRARY
from evals.harness.thread import ThreadRecord
from librarian.changes.journal import FileChange
from librarian.collection import Collection
from librarian.files.disk import as_path
from librarian.note import INBOX
from librarian.privacy import Privacy
from librarian.rules import RULES_FILE
from state.actions import Action, ActionStatus
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import msg
from tools.notes.changes.backups import files_changed_by
from tools.notes.changes.fetching import FetchLinks
from tools.notes.findings import surveys_of

MOST_BYTES = 200_000_000


def is_private(action: Action) -> bool:
    return any(isinstance(option.change, dict) and option.change.get("private") for option in action.options)


def _bytes(kept: Path | bytes) -> bytes:
    return kept if isinstance(kept, bytes) else kept.read_bytes()


class RestoredNotes:
    """A library and inbox as they were before a thread changed them."""

    def __init__(self, thread: ThreadRecord, settings: Settings, library: Path, inbox: Path | None) -> None:
        self._thread, self._settings = thread, settings
        self._library, self._inbox = library, inbox
        within = inbox.relative_to(library).as_posix() if inbox and inbox.is_relative_to(library) else None
        self.inbox_name = f"{LIBRARY}/{within}" if within else "inbox"
        self._saved = settings.home / "saved"
        self.fetched: dict[str, dict[str, str | None]] = {}  # For each fetch, the notes that it wrote or removed.

    def change_of(self, action: Action) -> FileChange | None:
        return files_changed_by(action, self._saved)

    def name_of(self, path: Path) -> str | None:
        """In the fixture. Hidden files are left out, but for the library's settings."""
        for folder, name in ((self._inbox, self.inbox_name), (self._library, LIBRARY)):
            if folder and path.is_relative_to(folder):
                parts = path.relative_to(folder).parts
                is_setting = len(parts) == 2 and parts[0] == ".obsidian" and path.suffix == ".json"
                is_setting = is_setting or "/".join(parts) == RULES_FILE
                return "/".join([name, *parts]) if is_setting or all(part[0] != "." for part in parts) else None
        return None

    def copy_to(self, fixture: Path) -> int:
        """Returns how many private files were left out."""
        files = {name: kept for path, kept in self._as_they_were().items() if (name := self.name_of(path))}
        size = sum(len(kept) if isinstance(kept, bytes) else kept.stat().st_size for kept in files.values())
        if size > MOST_BYTES:
            raise UsageError(
                msg(
                    "The notes take {size} MB, and a case holds at most {limit} MB.",
                    size=size // 10**6,
                    limit=MOST_BYTES // 10**6,
                )
            )
        for folder in (LIBRARY, self.inbox_name):
            (fixture / folder).mkdir(parents=True, exist_ok=True)
        for name, kept in files.items():
            (fixture / name).parent.mkdir(parents=True, exist_ok=True)
            (fixture / name).write_bytes(_bytes(kept))
        return self._drop_private(fixture)

    def _as_they_were(self) -> dict[Path, Path | bytes]:
        found = (path for folder in (self._library, self._inbox) if folder for path in folder.rglob("*"))
        files: dict[Path, Path | bytes] = {path: path for path in found if path.is_file() and not path.is_symlink()}
        touched = set()
        for action, change in self._changes_since():
            touched.update(change.paths)
            if action.status == ActionStatus.DONE:
                if action.call.tool == FetchLinks.name:
                    notes = (
                        (self.name_of(path), files.get(path))
                        for path in change.paths
                        if path.suffix in (".md", ".txt", ".url")
                    )
                    self.fetched[action.id] = {
                        n: _bytes(k).decode(errors="replace") if k else None for n, k in notes if n
                    }
                self._revert(change, files)
        ended = max(run.updated_at for run in self._thread.runs)
        # A file keeps its modification time when it is moved into the inbox.
        untouched = (path for path in files if path not in touched and self._inbox and path.is_relative_to(self._inbox))
        later = {path for path in untouched if path.stat().st_ctime > ended} | self._not_its_own(touched)
        return {path: kept for path, kept in files.items() if path not in later}

    def _revert(self, change: FileChange, files: dict[Path, Path | bytes]) -> None:
        backup, moves, overwritten = change.backup(self._saved), change.moves, change.overwritten
        after = {edit.path: files.pop(as_path(edit.path), None) for edit in change.edits}
        for edit in change.edits:
            if edit.before and edit.path in overwritten and backup.exists():
                files[as_path(edit.path)] = backup.data(edit.path, edit.before)
            elif edit.before and (kept := after[moves.get(edit.path, edit.path)]) is not None:
                files[as_path(edit.path)] = kept

    def _not_its_own(self, touched: set[Path]) -> set[Path]:
        """Inbox notes that an earlier run held, or that a later run moved and this thread's survey never saw."""
        ledger, inbox = self._thread.ledger, self._inbox
        surveys = [survey for run in self._thread.runs for survey in surveys_of(ledger, run)]
        if not surveys or inbox is None:
            return set()
        seen = {inbox / as_path(each.note.removeprefix(INBOX)) for survey in surveys for each in survey.findings}
        held = (note for survey in surveys for note, by in survey.held.items() if by not in self._thread.actions)
        own = {
            path for action in self._thread.actions.values() if (made := self.change_of(action)) for path in made.paths
        }
        unseen = {path for path in touched - seen - own if path.is_relative_to(inbox)}
        return unseen | {inbox / as_path(note.removeprefix(INBOX)) for note in held}

    def _changes_since(self) -> Iterator[tuple[Action, FileChange]]:
        """Of any run on this library since the thread began, newest first."""
        ledger, began = self._thread.ledger, self._thread.runs[0].started_at
        runs = (run for run in ledger.runs.latest() if run.library == self._library and run.updated_at >= began)
        made = (each for run in runs for each in ledger.actions.of_run(run.id, ActionStatus.DONE, ActionStatus.UNDONE))
        for action in sorted(made, key=lambda each: each.started_at or 0, reverse=True):
            if (action.started_at or 0) >= began and (change := self.change_of(action)):
                yield action, change

    def _drop_private(self, fixture: Path) -> int:
        rules = self._settings.config.notes.private
        privacy = Privacy(rules, self._library, self._inbox)
        if not privacy:
            return 0
        with TemporaryDirectory() as cache:
            copy = Collection(fixture / LIBRARY, fixture / self.inbox_name, Path(cache))
            public = {copy.path(note.name) for note in privacy.public(copy.library_notes + copy.inbox_notes)}
        # An attachment may belong to a private note, so only notes that are known to be public stay.
        others = [
            path
            for path in fixture.rglob("*")
            if path.is_file() and "/." not in f"/{path.relative_to(fixture).as_posix()}"
        ]
        dropped = [path for path in others if path not in public]
        for path in dropped:
            path.unlink()
        for folder in sorted(filter(Path.is_dir, fixture.rglob("*")), reverse=True):
            if not any(folder.iterdir()):
                folder.rmdir()
        return len(dropped)
