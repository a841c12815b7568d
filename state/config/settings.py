"""Finds the home and reads the user's config."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import ValidationError

from state.config.base import Section
from state.config.desks import Desk
from state.config.endpoints import NO_MODEL, resolve_model
from state.config.schema import Config
from state.config.secrets import load_saved_secrets
from state.config.service_urls import ServiceUrls
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.model import ModelSettings
from state.playbooks import playbook_specs
from state.runs import MANAGER_DESK, NOTES_DESK
from state.text.validation_errors import explain, suggest
from state.yaml_files.load import read_yaml

SHIPPED_DESKS = Path(__file__).with_name("desks.yaml")
_DESCRIPTIONS = {
    NOTES_DESK: msg("Organises the user's notes, finds and answers from them, merges them, and remembers preferences."),
    MANAGER_DESK: msg("Passes a goal to the right desk, or splits it among several."),
}


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]


def find_home(named: Path | None = None) -> Path:
    home = Path(named or os.environ.get("DESKHAND_HOME") or user_data_path("deskhand", appauthor=False))
    home = home.expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise DeskhandError(
            msg("Cannot use {home} as the home: {cause}. Set DESKHAND_HOME.", home=home, cause=error.strerror)
        ) from error
    return home


def find_config(home: Path) -> Path:
    """A config names code to run, so one is never picked up from the working folder."""
    return Path(os.environ.get("DESKHAND_CONFIG") or home / "deskhand.yaml").expanduser().resolve()


@dataclass(frozen=True)
class Settings:
    """The home's path, the config and the shared servers' URLs."""

    home: Path
    config_path: Path
    config: Config
    service_urls: ServiceUrls = field(default_factory=ServiceUrls, kw_only=True)

    @classmethod
    def load(cls, home: Path | None = None, config: Path | None = None) -> "Settings":
        """What is not named is found through the environment."""
        home = find_home(home)
        load_saved_secrets(home)
        path = config.expanduser().resolve() if config else find_config(home)
        if config and not path.is_file():
            raise UsageError(msg("The config {path} is not a file.", path=path))
        if os.environ.get("DESKHAND_CONFIG") and not path.is_file():
            raise UsageError(
                msg("DESKHAND_CONFIG names {path}, which is not a file. Fix it, or run: deskhand init", path=path)
            )
        return cls(home, path, read_config(path), service_urls=ServiceUrls.from_environment())

    def reload(self) -> None:
        """For a server whose owner has changed the config in the console. Every holder of these settings follows."""
        object.__setattr__(self, "config", read_config(self.config_path))

    def desk(self, name: str) -> Desk:
        desks = self.config.desks
        if name not in desks:
            raise UsageError(
                msg(
                    "There is no desk {name}.{suggestion} The desks are: {desks}.",
                    name=name,
                    suggestion=suggest(name, desks),
                    desks=", ".join(desks),
                )
            )
        return desks[name]

    def model_for(self, desk: str) -> ModelSettings | None:
        return resolve_model(self.config.endpoint, self.desk(desk), str(self.config_path))

    def required_model(self, desk: str) -> ModelSettings:
        if model := self.model_for(desk):
            return model
        raise UsageError(NO_MODEL)

    def folder(self, *parts: str) -> Path:
        """A folder in the home, private even where the home is not."""
        path = self.home
        for part in parts:
            path /= part
            path.mkdir(mode=0o700, exist_ok=True)
        return path


def read_config(path: Path) -> Config:
    written = read_yaml(path)
    desks = written.get("desks") or {}
    if isinstance(desks, dict):
        for name, shipped in _shipped_desks().items():
            own = desks.get(name) or {}
            desks[name] = shipped | own if isinstance(own, dict) else own
    sections = {key: value for key, value in written.items() if value is not None}
    try:
        return Config.model_validate(sections | {"desks": desks}, context={"folder": path.parent})
    except ValidationError as error:
        fields = (each for section in Section.__subclasses__() for each in section.model_fields.items())
        keys = {each.alias or name for name, each in fields}
        raise UsageError(f"{path}: " + explain(error, keys)) from error


def _shipped_desks() -> dict[str, Any]:
    desks = {name: {"description": _DESCRIPTIONS[name]} | desk for name, desk in read_yaml(SHIPPED_DESKS).items()}
    manager = desks.pop(MANAGER_DESK)  # It is listed after the desks that do the work.
    brought = {
        spec.desk: {"description": spec.desk_description} | read_yaml(spec.desk_file)
        for spec in playbook_specs().values()
        if spec.desk_file
    }
    return desks | brought | {MANAGER_DESK: manager}
