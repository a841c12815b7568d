"""`organize --watch`: one run for each batch of files that have arrived and are fully written."""

import glob
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

import typer

from deskhand.cli.output.questions import agrees
from deskhand.cli.output.terminal import print_json, say, say_error
from deskhand.cli.session import Session
from librarian.files.disk import as_path, as_text
from librarian.files.stable_files import StableFiles
from librarian.files.unfinished import Version
from librarian.note import INBOX
from librarian.rules import read_rules
from librarian.rules.schema import Rules
from librarian.subfolders import is_subfolder
from nodes.playbooks.organize.playbook import OrganizeOptions
from state.actions import Action, ActionStatus
from state.errors import DeskhandError
from state.i18n import join, msg
from state.runs import Job, Request, RunStatus

FIRST_TIME = msg(
    "This library has not been organised before. File notes into it as they arrive? Each run can be undone."
)
RETRY_SECONDS = 60
_LONGEST_RETRY_SECONDS = 3600
# Network drives send no events, and neither does an inbox that was deleted and made again.
_RESCAN_SECONDS = 10


def watch_inbox(session: Session, request: Request, quiet_seconds: float | None) -> None:
    from watchfiles import watch

    assert request.job and request.job.inbox
    inbox = request.job.inbox
    if request.job.options_as(OrganizeOptions).confirm and not request.dry_run and not agrees(FIRST_TIME):
        raise typer.Abort
    job = request.job.model_copy(update={"confirm": False, "dry_run": request.dry_run})
    inbox_watcher, looked = InboxWatcher(session, inbox, job, quiet_seconds), -float(_RESCAN_SECONDS)
    with _until_signalled() as stop:
        say(msg("Watching {inbox}. Press Ctrl-C to stop.", inbox=inbox), aside=True)
        ticks = watch(inbox, stop_event=stop, rust_timeout=500, yield_on_timeout=True, ignore_permission_denied=True)
        for changes in ticks:
            now = time.monotonic()
            if changes or inbox_watcher.files.pending or now - looked >= _RESCAN_SECONDS:
                looked = now
                inbox_watcher.step(now)
    say(msg("Stopped watching."), aside=True)


class InboxWatcher:
    """Starts a run whenever new inbox files are ready."""

    def __init__(self, session: Session, inbox: Path, job: Job, quiet_seconds: float | None = None) -> None:
        """`quiet_seconds` is how long a note must have gone unchanged, in place of what library.yaml says."""
        self._session, self._inbox, self._job = session, inbox, job
        self._ledger = session.service.ledger
        self.files = StableFiles(inbox)
        self._quiet_seconds = quiet_seconds
        self._rules: Rules | None = None
        self._rules_changed_at = 0.0
        self._announced: set[Path] = set()
        self._moved_by: dict[tuple[Path, Version], str] = {}
        self._failed: dict[tuple[Path, Version], float] = {}
        self._unmoved: dict[tuple[Path, Version], int] = {}
        """How often each note's move has failed, as it does while its attachment is still being written."""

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
            self._tell(error)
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
            name, seconds = as_text(path.relative_to(self._inbox)), self.files.note_quiet_seconds
            say(
                msg(
                    "{name} was just saved. It is taken up once it has not changed for {seconds:g} seconds.",
                    name=name,
                    seconds=seconds,
                ),
                "dim",
                True,
            )
        self._announced = self._announced.intersection(self.files.pending).union(fresh)

    def _organize(self, due: dict[Path, Version]) -> set[Path]:
        """Returns the files to try again."""
        asked = {path: action.created_at for action in self._ledger.actions.waiting() for path in self._moves(action)}
        new = [path for path, version in due.items() if not self._needs_no_run(path, version, asked.get(as_text(path)))]
        if not new:
            return set()
        only = [glob.escape(as_text(path.relative_to(self._inbox).as_posix())) for path in new]
        request = Request(job=self._job.model_copy(update={"only": only}))
        report = self._session.service.start(self._session.person, request)
        self._session.show([report])
        sys.stdout.flush()
        failed, left = {each.id for each in report.receipts if each.outcome == ActionStatus.FAILED}, set()
        for item in report.items or ():
            if item.id and (path := self._inbox / as_path(item.source)) in due:
                self._moved_by[path, due[path]] = item.id
                if item.id in failed:
                    self._unmoved[path, due[path]] = self._unmoved.get((path, due[path]), 0) + 1
                    left.add(path)
        return set(due) if report.status == RunStatus.FAILED else left

    def _moves(self, action: Action) -> list[str | None]:
        """A subfolder's proposal is about all of its files."""
        is_whole = action.scope == str(self._job.library) and is_subfolder(str(action.call.args.get("note")))
        files = action.call.change.get("followers", {}) if is_whole else ()
        return [action.subject, *(as_text(self._inbox / as_path(name.removeprefix(INBOX))) for name in files)]

    def _needs_no_run(self, path: Path, version: Version, asked_at: float | None) -> bool:
        """It waits as it is, or it is back because a person undid its move."""
        # Unlike the modified time, a copy cannot bring its ctime along.
        if asked_at and max(path.lstat().st_ctime, self._rules_changed_at) <= asked_at:
            return True
        moved_by = self._moved_by.get((path, version))
        return bool(moved_by and self._ledger.actions.get(moved_by).status == ActionStatus.UNDONE)

    def _tell(self, error: Exception) -> None:
        if isinstance(error, BrokenPipeError):
            raise error
        if not isinstance(error, DeskhandError):
            traceback.print_exception(error)
        say_error(join(" ", [str(error), msg("Trying again in {seconds} seconds.", seconds=RETRY_SECONDS)]))
        if self._session.as_json:
            print_json({"error": str(error)})
            sys.stdout.flush()


@contextmanager
def _until_signalled() -> Iterator[Event]:
    """The first signal lets a run in progress finish. A second ends the process, and the journals make that safe."""
    stop, signals = Event(), (signal.SIGINT, signal.SIGTERM)

    def ask_to_stop(*_: object) -> None:
        stop.set()
        for each in signals:
            signal.signal(each, signal.SIG_DFL)

    before = {each: signal.signal(each, ask_to_stop) for each in signals}
    try:
        yield stop
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
