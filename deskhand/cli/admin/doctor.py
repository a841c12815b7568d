"""`deskhand doctor`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import typer

from deskhand.cli.admin.tools import toolbox_of
from deskhand.cli.output.terminal import print_json, say
from deskhand.cli.session import AsJson, Session
from state.config.secrets import redact
from state.errors import DeskhandError

if TYPE_CHECKING:
    from state.model import ModelSettings

_STYLES = {"ok": "green", "warning": "yellow", "error": "red"}


@dataclass(frozen=True)
class Check:
    """The result of one check."""

    id: str
    status: Literal["ok", "warning", "error"]
    message: str


def doctor(as_json: AsJson = False) -> None:
    """Check the config, the home, each desk's sources and tool descriptions, and the model's key and tool calling."""
    checks = []
    for found in _checks():
        checks.append(check := Check(found.id, found.status, redact(found.message)))
        if not as_json:
            say(f"{check.status:<8}", _STYLES[check.status], end="")
            say(f"{check.id}: {check.message}")
    healthy = all(check.status != "error" for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": checks})
    if not healthy:
        raise typer.Exit(1)


def _checks() -> Iterator[Check]:
    from deskhand.services.health import home_faults
    from state.config.settings import Settings

    try:
        settings = Settings.load()
    except DeskhandError as error:
        yield Check("config", "error", str(error))
        return
    path = settings.config_path
    yield Check("config", "ok", str(path) if path.exists() else f"There is no {path}, so the defaults apply.")
    faults = home_faults(settings)
    yield from (Check("home", "error", fault) for fault in faults)
    if faults:
        return
    yield Check("home", "ok", f"{settings.home} has room, and the ledger and the checkpoints are sound.")
    session = Session()
    for desk in session.settings.config.desks:
        yield from _desk(session, desk)
    yield from _library_rules(session)
    yield from _notifications(session)
    yield from _models(session)


def _library_rules(session: Session) -> Iterator[Check]:
    from librarian.rules import read_rules

    try:
        if library := session.settings.config.notes.library:
            read_rules(library.expanduser())
    except DeskhandError as error:
        yield Check("library", "error", str(error))


def _notifications(session: Session) -> Iterator[Check]:
    """Each URL is read, and nothing is sent."""
    from tools.notifications.channels import open_channel

    notify = session.settings.config.notify
    recipients = [*(("role", name) for name in notify.roles), *(("user", name) for name in [*notify.users, "others"])]
    for address in (address for recipient in recipients for address in notify.addresses(*recipient)):
        name = f"notify {address.name}"
        try:
            yield Check(name, "ok", str(open_channel(session.settings, address).service_name))
        except DeskhandError as error:
            yield Check(name, "error", str(error))


def _desk(session: Session, desk: str) -> Iterator[Check]:
    from tools.sources.descriptions import weak_descriptions

    name = f"desk {desk}"
    try:
        toolbox = toolbox_of(session, desk)
    except DeskhandError as error:
        yield Check(name, "error", str(error))
        return
    listed = {tool: entry.tool.description for tool, entry in toolbox.entries.items() if not entry.tool.internal}
    if team := toolbox.desk.team:
        yield Check(name, "ok", f"Tools: {len(listed)}. Team: {', '.join(team)}.")
    else:
        yield Check(name, "ok", f"Tools: {len(listed)}.") if listed else Check(name, "warning", "It lists no tools.")
    for source in toolbox.sources:
        try:
            source.kit.check()
        except DeskhandError as error:
            yield Check(name, "error", f"{source.place}: {error}")
    for advice in weak_descriptions(listed):
        yield Check(name, "warning", advice)


def _models(session: Session) -> Iterator[Check]:
    """Desks with the same settings share one test, since each costs tokens."""
    from provider.model_info import window_advice

    models: list[ModelSettings | None] = []
    for desk in session.settings.config.desks:
        try:
            model = session.settings.model_for(desk)
        except DeskhandError as error:
            yield Check(f"desk {desk}", "error", str(error))
            continue
        if model not in models:
            models.append(model)
            yield (check := _model(session.settings.home, model, desk))
            if model and check.status == "ok" and (advice := window_advice(model)):
                yield Check(check.id, "warning", advice)


def _model(home: Path, model: "ModelSettings | None", desk: str) -> Check:
    if model is None:
        return Check("model", "warning", f"The {desk} desk has none, so it takes no open goals. Run: deskhand init")
    from nodes.model.detection.tool_calling import ToolCallingChoice
    from provider.model_info import with_server_window
    from provider.probe import check_key

    name = f"model {model.model}"
    try:
        check_key(model)
        (choice := ToolCallingChoice(home, model)).check()
    except DeskhandError as error:
        return Check(name, "error", str(error))
    window = with_server_window(model).context_window
    calls = "calls tools through constrained replies" if choice.is_constrained else "calls tools"
    return Check(name, "ok", f"{model.address} takes the key and {calls}. The window is {window} tokens.")
