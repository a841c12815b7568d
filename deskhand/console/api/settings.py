"""The console's API with which the owner chooses the folders and the model, and turns watching on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Form
from deskhand.services import model_setup
from deskhand.services.folder_setup import save_folders
from librarian.files.disk import as_text
from nodes.playbooks.folders import job_folders
from provider.errors import EndpointError
from provider.presets import Preset
from state.config.edit import editing_config
from state.config.secrets import save_secret
from state.config.settings import Settings
from state.errors import DeskhandError, NotAllowedError, UsageError
from state.i18n import msg
from state.runs import NOTES_DESK, Event, Job
from state.yaml_files.load import read_yaml

MOST_FOLDERS = 200


class Folders(Form):
    """The body that names the inbox and the library."""

    inbox: Path
    library: Path
    create: bool = False  # Otherwise a folder that is not there is taken for a slip.


class Place(Form):
    """The query whose folder's subfolders are wanted."""

    path: str = "~/"


class Endpoint(Form):
    """The body that names an endpoint. With no key, the one that is saved for that address is used."""

    provider: int = Field(ge=0, lt=len(model_setup.CHOICES))
    base_url: str = Field(min_length=1)
    key: str = Field(default="", repr=False)
    model: str = ""


class Switch(Form):
    """The body that turns something on or off."""

    on: bool


def current(console: Console, call: ApiCall) -> object:
    settings = _owners(console, call)
    notes, model, problem = settings.config.notes, None, None
    try:
        model = settings.model_for(NOTES_DESK)
    except DeskhandError as error:
        problem = str(error)
    return {
        "config": settings.config_path,
        "inbox": notes.inbox,
        "library": notes.library,
        "model": model and {"name": model.model, "base_url": model.base_url, "has_key": bool(model.api_key)},
        "model_problem": problem,
        "providers": [each._asdict() | {"number": at} for at, each in enumerate(model_setup.CHOICES)],
        "watching": console.watching.status(),
    }


def subfolders(console: Console, call: ApiCall) -> object:
    """For completing a path as it is typed."""
    _owners(console, call)
    typed = call.query(Place).path
    start = typed[: max(typed.rfind("/"), typed.rfind(os.sep)) + 1]
    with suppress(OSError, ValueError, RuntimeError):
        if (folder := Path(start).expanduser()).is_absolute():
            with os.scandir(folder) as entries:
                names = sorted(each.name for each in entries if not each.name.startswith(".") and each.is_dir())
            found = (start + as_text(name) for name in names)
            return [path for path in found if path.lower().startswith(typed.lower())][:MOST_FOLDERS]
    return []


def set_folders(console: Console, call: ApiCall) -> object:
    settings, asked = _to_change(console, call), call.body(Folders)
    missing = [folder for folder in (asked.library, asked.inbox) if not _exists(folder)]
    if missing and not asked.create:
        return {"missing": missing}
    save_folders(settings.config_path, asked.inbox, asked.library)
    if settings.config.notes.watch and asked.library.expanduser().resolve() != settings.config.notes.library:
        _save_watching(settings, False)  # It was agreed to for another library.
    return _saved(console, call, "folders")


def model_names(console: Console, call: ApiCall) -> object:
    preset, asked, key, saved = _endpoint(console, call)
    with _asking_for_the_key():
        return model_setup.offered_models(preset, asked.base_url, key, saved)


def set_model(console: Console, call: ApiCall) -> object:
    """Nothing is saved unless the model answers and calls a tool."""
    settings, (preset, asked, key, saved) = console.service.settings, _endpoint(console, call)
    if not asked.model.strip():
        raise UsageError(msg("Name the model."))
    section = model_setup.endpoint_section(preset, asked.base_url, asked.model.strip(), saved)
    model = model_setup.settings_of(section, key)
    with _asking_for_the_key():
        remarks = list(filter(None, model_setup.try_model(settings.home, model)))
    if asked.key.strip():
        save_secret(settings.home, model_setup.SAVED_KEY, key)
        os.environ[model_setup.SAVED_KEY] = key
        section["api_key"] = f"${{{model_setup.SAVED_KEY}}}"
    elif key and "api_key" in saved:
        section["api_key"] = saved["api_key"]
    with editing_config(settings.config_path) as config:
        config["endpoint"] = section
    answer = _saved(console, call, "model")
    used = settings.model_for(NOTES_DESK)
    if used and (used.model, used.base_url) != (model.model, model.base_url):
        remarks.append(msg("It is saved, but the environment or the desk names {model}, which wins.", model=used.model))
    return answer | {"remarks": remarks}


def set_watching(console: Console, call: ApiCall) -> object:
    settings, is_on = _to_change(console, call), call.body(Switch).on
    if is_on:
        job_folders(settings, Job())
    _save_watching(settings, is_on)
    return _saved(console, call, "watch")


def _save_watching(settings: Settings, is_on: bool) -> None:
    with editing_config(settings.config_path) as config:
        config["notes"] = (config.get("notes") or {}) | {"watch": is_on}


@contextmanager
def _asking_for_the_key() -> Iterator[None]:
    """The usual advice names an environment variable, which is not where this key is given."""
    try:
        yield
    except EndpointError as error:
        if error.status != 401:
            raise
        raise UsageError(msg("The endpoint refused the key, or needs one.")) from None


def _exists(folder: Path) -> bool:
    """A relative path is refused, since the owner cannot see which folder the server is in."""
    with suppress(OSError, ValueError, RuntimeError):
        if (whole := folder.expanduser()).is_absolute():
            return whole.resolve().is_dir()
    raise UsageError(msg("Cannot use {folder}. Give the whole path of a folder, such as ~/Notes.", folder=folder))


def _endpoint(console: Console, call: ApiCall) -> tuple[Preset, Endpoint, str, dict[str, Any]]:
    settings, asked = _to_change(console, call), call.body(Endpoint)
    preset, key = model_setup.CHOICES[asked.provider], asked.key.strip()
    with suppress(DeskhandError):
        if not key and (used := settings.model_for(NOTES_DESK)) and used.api_key:
            same = used.base_url == model_setup.settings_of({"model": "any", "base_url": asked.base_url}, "").base_url
            key = used.api_key.get_secret_value() if same else ""
    if preset.needs_key and not key:
        raise UsageError(msg("{provider} needs a key.", provider=preset.name))
    return preset, asked, key, read_yaml(settings.config_path).get("endpoint") or {}


def _saved(console: Console, call: ApiCall, what: str) -> dict[str, Any]:
    console.service.settings.reload()
    console.ledger.events.add(Event(kind="admin", name=f"set_{what}", user=call.person.name))
    console.watching.follow_settings()
    return {"saved": True}


def _to_change(console: Console, call: ApiCall) -> Settings:
    if (settings := _owners(console, call)).service_urls.redis:
        raise DeskhandError(msg("The other instances of a cluster would not follow. Change each one's config instead."))
    return settings


def _owners(console: Console, call: ApiCall) -> Settings:
    if not call.person.is_owner:
        raise NotAllowedError(msg("Only the owner may see or change the settings."))
    return console.service.settings
