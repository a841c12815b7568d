"""`deskhand backup`: all of the home that cannot be rebuilt, as it is at one moment."""

from collections.abc import Iterator
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel
from sqlalchemy import select

from deskhand.services.backup.archive import write_archive
from ledger.database import CHECKPOINTS, LEDGER, PAIRING
from ledger.ledger import Ledger
from ledger.maintenance import sentinel
from ledger.maintenance.sqlite_files import damage_in, is_database, snapshot
from ledger.maintenance.storage_errors import damaged, storage_errors_explained
from ledger.schema import actions
from librarian.files.durable import sync_folder
from state.atomic_write import atomic_write
from state.config.service_urls import DATABASE
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.playbooks import SCRATCH_FOLDER
from tools.approvals.after_restore import question_open_calls_if_restored

NAME = "deskhand-backup-{}.zip"
SCRATCH = ".deskhand-backup-"
# In the home's top.
_REBUILT = {"cache", SCRATCH_FOLDER, "index", "locks", "models", "server", sentinel.FOLDER, "lost+found"}
_NEVER = ("__pycache__", f"{SCRATCH}*", NAME.format("*"))
_SIDE_FILES = ("-wal", "-shm", "-journal")


class BackupResult(BaseModel):
    """What a backup wrote and left out."""

    file: Path
    files: int
    size: int
    left_out: list[Path]  # What Deskhand may need that is outside the home.


def refuse_postgres(settings: Settings, tool: str) -> None:
    if settings.service_urls.database or (settings.home / PAIRING).exists():
        raise UsageError(
            msg(
                "The ledger is in PostgreSQL ({variable}), and this command is for SQLite. Use {tool} and a copy "
                "of the home, as “Backup and restore” in docs/cluster.md shows.",
                variable=DATABASE,
                tool=tool,
            )
        )


def back_up(settings: Settings, target: Path) -> BackupResult:
    refuse_postgres(settings, "pg_dump")
    if not any(settings.home.iterdir()):
        raise UsageError(
            msg("{home} is empty, so there is nothing to back up. Check DESKHAND_HOME.", home=settings.home)
        )
    if target.exists():
        raise UsageError(msg("{target} exists already, and a backup replaces nothing. Name a new file.", target=target))
    with storage_errors_explained(settings.home):
        ledger, links = Ledger(settings), list[Path]()
        question_open_calls_if_restored(ledger)  # A ledger from before sentinels gets its first here.
        scopes = _scopes(ledger)
    try:
        with TemporaryDirectory(prefix=SCRATCH, dir=target.parent) as scratch, ExitStack() as held:
            # No file change is under way meanwhile, so the ledger and the bytes saved for undo agree.
            for scope in scopes:
                held.enter_context(ledger.locks.hold("scope", scope))
            files = _as_they_are_now(settings.home, Path(scratch), links)
            with atomic_write(target, draft=Path(scratch, "archive"), rename=Path.rename) as file:
                write_archive(file, files)
        sync_folder(target.parent)
    except OSError as error:
        where = error.filename if error.filename and SCRATCH not in str(error.filename) else target
        raise DeskhandError(msg("No backup was made. {where}: {cause}.", where=where, cause=error.strerror)) from error
    config = [] if settings.config_path.is_relative_to(settings.home) else [settings.config_path]
    return BackupResult(file=target, files=len(files), size=target.stat().st_size, left_out=config + links)


def _scopes(ledger: Ledger) -> list[str]:
    query = select(actions.c.scope).distinct().where(actions.c.scope.is_not(None))
    return sorted(row["scope"] for row in ledger.database.read(query))


def _as_they_are_now(home: Path, scratch: Path, links: list[Path]) -> dict[str, Path]:
    """Each file by its name in the home. A database stands in as its snapshot."""
    files = {path.relative_to(home).as_posix(): path for path in _files_in(home, home, links)}
    # The ledger goes last: checkpoints may lag behind it, but not run ahead.
    others = [name for name, path in files.items() if name not in (LEDGER, CHECKPOINTS) and is_database(path)]
    for number, name in enumerate(each for each in (*others, CHECKPOINTS, LEDGER) if each in files):
        files[name] = scratch / str(number)
        snapshot(home / name, files[name])
        if finding := damage_in(files[name]):
            raise damaged(home / name, finding)
        for ending in _SIDE_FILES:
            files.pop(name + ending, None)
    return files


def _files_in(folder: Path, home: Path, links: list[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if (folder == home and path.name in _REBUILT) or any(fnmatch(path.name, each) for each in _NEVER):
            continue
        if path.is_file():
            yield path
        elif path.is_symlink() and path != home / "saved":
            links.append(path)
        elif path.is_dir():
            yield from _files_in(path, home, links)
