"""`deskhand restore`: a backup becomes the home. It is checked whole before any of it is put in place."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from deskhand.services.backup.archive import Manifest, extract_archive
from deskhand.services.backup.create import SCRATCH, refuse_postgres
from ledger.database import LEDGER, Database, sqlite_engine
from ledger.maintenance.sqlite_files import damage_in
from ledger.migrations import check_known, stored_version
from librarian.files.durable import sync_folder
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.i18n import msg

_NOT_DATA = {"lost+found", ".DS_Store"}


def restore(settings: Settings, source: Path) -> Manifest:
    """Opening the home afterwards finds that its ledger is a copy, since a backup has no sentinel."""
    home = settings.home
    refuse_postgres(settings, "pg_restore")
    _check_empty(home, source)
    for left_by_a_crash in home.glob(f"{SCRATCH}*"):
        shutil.rmtree(left_by_a_crash)
    try:
        with TemporaryDirectory(prefix=SCRATCH, dir=home) as scratch:
            manifest = extract_archive(source, Path(scratch))
            _check_ledger(Path(scratch, LEDGER), source)
            _check_empty(home, source)
            home.chmod(0o700)
            for path in sorted(Path(scratch).iterdir(), key=lambda each: each.name == LEDGER):
                if not (home / path.name).exists():  # Only what `_check_empty` lets pass can be there.
                    path.rename(home / path.name)
        sync_folder(home)
    except OSError as error:
        raise DeskhandError(
            msg("Cannot restore {source} to {home}: {cause}.", source=source, home=home, cause=error.strerror)
        ) from error
    return manifest


def _check_empty(home: Path, source: Path) -> None:
    found = (each for each in home.iterdir() if each != source and not each.name.startswith(SCRATCH))
    if names := sorted({each.name for each in found} - _NOT_DATA):
        raise UsageError(
            msg(
                "{home} is not empty (it has {name}), and a restore replaces nothing. Stop Deskhand and move "
                "that folder aside, or set DESKHAND_HOME to a new one.",
                home=home,
                name=names[0],
            )
        )


def _check_ledger(path: Path, source: Path) -> None:
    if finding := damage_in(path) if path.is_file() and path.stat().st_size else msg("it is missing"):
        raise DeskhandError(msg("The ledger in {source} is damaged: {finding}.", source=source, finding=finding))
    database = Database(sqlite_engine(path))
    try:
        check_known(stored_version(database))
    finally:
        database.engine.dispose()
