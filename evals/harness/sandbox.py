"""A temporary home for one case: its files, and a config that names nothing outside it."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import ValidationError

from evals.fakes.stand_ins import StandIns
from evals.harness.case import Case, inside_fixture
from evals.harness.case_files import merged
from ledger.database import LEDGER
from ledger.ledger import Ledger
from state.config.desks import Desk
from state.config.schema import Config
from state.config.settings import Settings, read_config
from state.config.sources import GroupSource
from state.errors import UsageError
from state.i18n import msg
from state.model import ModelSettings
from state.text.validation_errors import explain

LIBRARY = "library"
FIXED_TIME = 1_750_000_000  # Version control keeps no file times, and a merge's preview says which note is newer.
ModelFor = Callable[[str, Desk], ModelSettings | None]


@dataclass(frozen=True, kw_only=True)
class SandboxSettings(Settings):
    """Settings whose models are chosen by the eval, not by the config."""

    models: ModelFor

    def model_for(self, desk: str) -> ModelSettings | None:
        return self.models(desk, self.desk(desk))


def sandbox_settings(case: Case, real: Settings, root: Path, models: ModelFor, stand_ins: StandIns) -> Settings:
    """Makes `root/home`, and `root/files` with the fixture in it, and starts the case's stand-ins there."""
    files, home = config_path(root).parent, root / "home"
    home.mkdir()
    (home / LEDGER).write_bytes(_empty_ledger())
    try:
        _lay_out(case, files)
    except (OSError, sqlite3.Error) as error:
        raise UsageError(msg("The fixture cannot be made: {error}.", error=error)) from error
    config = _config(case, config_of(case, real), files)
    settings = SandboxSettings(home, config_path(root), config, models=models)
    for stand_in in case.stand_ins:
        desk = settings.desk(name := stand_in.desk or case.desk)
        config.desks[name] = desk.model_copy(update={"sources": [*desk.sources, stand_ins.start(stand_in)]})
    return settings


def config_path(root: Path) -> Path:
    return root / "files" / "deskhand.yaml"


def config_of(case: Case, real: Settings) -> Config:
    if case.config and not case.config.is_file():
        raise UsageError(msg("config names {config}, which is not a file.", config=case.config))
    return _config_at(case.config, case.config.read_bytes()) if case.config else real.config


@lru_cache(maxsize=8)
def _config_at(path: Path, content: bytes) -> Config:
    """Many cases name one file. Its content is part of the key."""
    return read_config(path)


@cache
def _empty_ledger() -> bytes:
    """Migrating one takes longer than most cases do."""
    with TemporaryDirectory() as folder:
        home = Path(folder)
        Ledger(Settings(home, home / "deskhand.yaml", Config())).database.engine.dispose()
        return (home / LEDGER).read_bytes()


def _lay_out(case: Case, files: Path) -> None:
    if case.fixture:
        for link in filter(Path.is_symlink, case.fixture.rglob("*")):
            raise UsageError(
                msg("{link} is a link, which could lead to real files. Put a copy in its place.", link=link)
            )
        shutil.copytree(case.fixture, files, copy_function=shutil.copyfile)
    for folder in [LIBRARY, case.inbox, *map(os.path.dirname, case.files | case.databases)]:
        (files / folder).mkdir(parents=True, exist_ok=True)
    for name, text in case.files.items():
        (files / name).write_bytes(text.encode())
    for name, script in case.databases.items():
        with closing(open_database(files / name)) as database:
            database.executescript(script)
    for path in files.rglob("*"):
        os.utime(path, (FIXED_TIME, FIXED_TIME))


def open_database(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # ATTACH could name any file.
    return database


def _config(case: Case, real: Config, files: Path) -> Config:
    """Only the sections named here are taken over, so a new kind of connection is left out until it is added."""
    kept = real.model_dump(include={"approval_days", "notes", "memory"}, exclude_unset=True)
    kept["desks"] = {name: _without_sources(desk, case) for name, desk in real.desks.items()}
    folders = {"inbox": files / case.inbox, "library": files / LIBRARY}
    kept = merged(kept, {"notes": {"use_model": any(step.job and step.job.get("use_model") for step in case.steps)}})
    try:
        config = Config.model_validate(merged(merged(kept, case.settings), {"notes": folders}))
        desks = {name: _confined(desk, real.desks.get(name), case) for name, desk in config.desks.items()}
    except ValidationError as error:
        raise UsageError("settings: " + explain(error)) from error
    except ValueError as error:
        raise UsageError("settings: " + str(error) + ".") from error
    return config.model_copy(update={"desks": desks})


def _groups(desk: Desk | None) -> list[GroupSource]:
    return [source for source in desk.sources if isinstance(source, GroupSource)] if desk else []


def _without_sources(desk: Desk, case: Case) -> dict[str, Any]:
    written = desk.model_dump(exclude={"sources"}, exclude_unset=True, by_alias=True)
    for group in _groups(desk):
        if group.group in case.tools:  # It was recorded as the one tool that the model saw.
            listed = written.get("tools", {})
            alone = {name: policy for name, policy in listed.items() if name not in group.scopes.values()}
            written["tools"] = alone | {group.group: {"level": "L1"}}
    return written


def _confined(desk: Desk, real: Desk | None, case: Case) -> Desk:
    for source in desk.sources:
        if not isinstance(source, GroupSource):
            path = getattr(source, "python", None) or getattr(source, "sql", None)
            if path is None or "://" in path:
                raise ValueError(
                    msg("a case's source is a Python or SQLite file in its fixture. For others, see stand_ins")
                )
            inside_fixture(path)
    groups = [group for group in _groups(real) if group.group not in case.tools]
    # A recorded failure is what was left after the retries.
    tools = {name: policy.model_copy(update={"retry_waits": ()}) for name, policy in desk.tools.items()}
    return desk.model_copy(update={"sources": [*desk.sources, *groups], "tools": tools})
