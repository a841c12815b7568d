"""Starts one run for each batch of inbox files that have arrived and are fully written."""

import glob
import time
from contextlib import suppress
from pathlib import Path
from threading import Event

from graphs.service import RunService
from librarian.files.disk import as_path, as_text
from librarian.files.stable_files import StableFiles
from librarian.files.unfinished import Version
from librarian.note import INBOX
from librarian.rules import read_rules
from librarian.rules.schema import Rules
from librarian.subfolders import is_subfolder
from state.actions import Action, ActionStatus
from state.errors import DeskhandError
from state.report import Report
from state.runs import Job, Person, Request, RunStatus

RETRY_SECONDS = 60
_LONGEST_RETRY_SECONDS = 3600
# Network drives send no events, and neither does an inbox that was deleted and made again.
_RESCAN_SECONDS = 10


class WatchListener:
    """Base class of a listener to a watcher. It ignores everything; a subclass overrides what it shows."""

    def being_written(self, name: str, quiet_seconds: float) -> None:
        pass

    def organised(self, report: Report) -> None:
        pass

    def failed(self, error: Exception) -> None:
        """The files are tried again later."""


class InboxWatcher:
    """Starts a run whenever new inbox files are ready."""

    def __init__(
        self, service: RunService, person: Person, job: Job, listener: WatchListener, quiet_seconds: float | None = None
    ) -> None:
        """`quiet_seconds` is how long a note must have gone unchanged, in place of what library.yaml says."""
        assert job.inbox
        self._service, self._person, self._job, self._listener = service, person, job, listener
        self._inbox, self._ledger = job.inbox, service.ledger
        self.files = StableFiles(job.inbox)
        self._quiet_seconds = quiet_seconds
        self._rules: Rules | None = None
        self._rules_changed_at = 0.0
        self._announced: set[Path] = set()
        self._failed: dict[tuple[Path, Version], float] = {}
        self._unmoved: dict[tuple[Path, Version], int] = {}
        """How often each note's move has failed, as it does while its attachment is still being written."""

    def watch(self, stop: Event) -> None:
        from watchfiles import watch

        looked = -float(_RESCAN_SECONDS)
        for changes in watch(
            self._inbox, stop_event=stop, rust_timeout=500, yield_on_timeout=True, ignore_permission_denied=True
        ):
            now = time.monotonic()
            if changes or self.files.pending or now - looked >= _RESCAN_SECONDS:
                looked = now
                self.step(now)

    def step(self, now: float) -> None:
        self._follow_rules()
        ready = self.files.ready(now).items()
        self._announce(self.files.being_written(now))
        due = {path: version for path, version in ready if self._failed.get((path, version), now) <= now}
        if not due:
            return
        due |= {path: version for path, version in ready if (path, version) in self._unmoved}  # It may have come now.
        try:
            left = self._organize(due)
        except Exception as error:  # Whatever went wrong with these files, the next ones may be fine.
            left = set(due)
            self._listener.failed(error)
        for file in due.items():
            if file[0] in left:
                tries = self._unmoved.get(file, 1)
                self._failed[file] = now + min(RETRY_SECONDS * 2 ** (tries - 1), _LONGEST_RETRY_SECONDS)
            else:
                self.files.handled.update([file])
                self._unmoved.pop(file, None)

    def _follow_rules(self) -> None:
        """What was left under the old rules may have a place under the new. A run reports a mistake in them."""
        with suppress(DeskhandError):
            rules = read_rules(self._job.library) if self._job.library else Rules()
            if self._rules and rules != self._rules:
                self.files.handled.clear()
                self._rules_changed_at = time.time()
            self._rules = rules
        own = (self._rules or Rules()).quiet_seconds
        self.files.note_quiet_seconds = own if self._quiet_seconds is None else self._quiet_seconds

    def _announce(self, fresh: list[Path]) -> None:
        """Once for each note, however often it is saved."""
        for path in sorted(set(fresh) - self._announced):
            self._listener.being_written(as_text(path.relative_to(self._inbox)), self.files.note_quiet_seconds)
        self._announced = self._announced.intersection(self.files.pending).union(fresh)

    def _organize(self, due: dict[Path, Version]) -> set[Path]:
        """Returns the files to try again."""
        new = self._in_need_of_a_run(due)
        if not new:
            return set()
        only = [glob.escape(as_text(path.relative_to(self._inbox).as_posix())) for path in new]
        request = Request(job=self._job.model_copy(update={"only": only}))
        report = self._service.start(self._person, request)
        self._listener.organised(report)
        failed, left = {each.id for each in report.receipts if each.outcome == ActionStatus.FAILED}, set()
        for item in report.items or ():
            if item.id in failed and (path := self._inbox / as_path(item.source)) in due:
                self._unmoved[path, due[path]] = self._unmoved.get((path, due[path]), 0) + 1
                left.add(path)
        return set(due) if report.status == RunStatus.FAILED else left

    def _in_need_of_a_run(self, due: dict[Path, Version]) -> list[Path]:
        """Not one that waits as it is, nor one that is back because a person undid its move, whichever run made it."""
        # Unlike the modified time, a copy cannot bring its ctime along. On Windows that is the time of creation.
        changed = {path: max((status := path.lstat()).st_ctime, min(status.st_mtime, time.time())) for path in due}
        asked = {path: action.created_at for action in self._ledger.actions.waiting() for path in self._moves(action)}
        undos = self._ledger.actions.undone_since(min(changed.values()))
        undone = {path: at for action, at in undos for path in self._moves(action)}
        return [
            path
            for path, at in changed.items()
            if max(at, self._rules_changed_at) > asked.get(as_text(path), 0) and at > undone.get(as_text(path), 0)
        ]

    def _moves(self, action: Action) -> list[str | None]:
        """A subfolder's proposal is about all of its files, and an undo brings back a note's attachments too."""
        is_whole = action.status == ActionStatus.UNDONE or is_subfolder(str(action.call.args.get("note")))
        files = action.call.change.get("followers", {}) if is_whole and action.scope == str(self._job.library) else ()
        return [action.subject, *(as_text(self._inbox / as_path(name.removeprefix(INBOX))) for name in files)]
