"""Brings a ledger up to this version. Files in versions/ are numbered, appended, and never edited once released."""

from pathlib import Path

from sqlalchemy import inspect, text

from ledger.database import Database
from ledger.locks import Locks
from state.errors import DeskhandError
from state.i18n import msg

FOLDER = Path(__file__).parent


def known_versions() -> list[str]:
    return sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))


def stored_version(database: Database) -> str | None:
    if not inspect(database.engine).has_table("alembic_version"):
        return None
    return next((row["version_num"] for row in database.read(text("SELECT version_num FROM alembic_version"))), None)


def check_known(stored: str | None) -> None:
    if stored and stored not in known_versions():
        raise DeskhandError(
            msg("This home was written by a newer Deskhand (ledger version {stored}). Upgrade Deskhand.", stored=stored)
        )


def upgrade(database: Database, locks: Locks) -> None:
    stored = stored_version(database)
    if stored == known_versions()[-1]:
        return
    check_known(stored)

    from alembic import command
    from alembic.config import Config

    with locks.hold("migration"):
        if database.is_sqlite:
            database.read(text("PRAGMA journal_mode = WAL"))
        with database.transaction() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
            command.upgrade(config, "head")
