"""`deskhand doctor`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import typer

from deskhand.cli.admin.tools import toolbox_of
from deskhand.cli.output.terminal import padded, print_json, say
from deskhand.cli.output.words import word
from deskhand.cli.session import AsJson, Session
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import join, msg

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
            say(padded(word(check.status), 8), _STYLES[check.status], end="")
            say(check.id + ": " + check.message)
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
        yield Check(msg("config"), "error", str(error))
        return
    path = settings.config_path
    yield Check(
        msg("config"),
        "ok",
        str(path) if path.exists() else msg("There is no {path}, so the defaults apply.", path=path),
    )
    faults = home_faults(settings)
    yield from (Check(msg("home"), "error", fault) for fault in faults)
    if faults:
        return
    yield Check(
        msg("home"), "ok", msg("{home} has room, and the ledger and the checkpoints are sound.", home=settings.home)
    )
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
        yield Check(msg("library"), "error", str(error))


def _notifications(session: Session) -> Iterator[Check]:
    """Each URL is read, and nothing is sent."""
    from tools.notifications.channels import open_channel

    notify = session.settings.config.notify
    recipients = [*(("role", name) for name in notify.roles), *(("user", name) for name in [*notify.users, "others"])]
    for address in (address for recipient in recipients for address in notify.addresses(*recipient)):
        name = msg("notify {name}", name=address.name)
        try:
            yield Check(name, "ok", str(open_channel(session.settings, address).service_name))
        except DeskhandError as error:
            yield Check(name, "error", str(error))


def _desk(session: Session, desk: str) -> Iterator[Check]:
    from tools.sources.descriptions import weak_descriptions

    name = msg("desk {desk}", desk=desk)
    try:
        toolbox = toolbox_of(session, desk)
    except DeskhandError as error:
        yield Check(name, "error", str(error))
        return
    listed = {tool: entry.tool.description for tool, entry in toolbox.entries.items() if not entry.tool.internal}
    if team := toolbox.desk.team:
        yield Check(name, "ok", msg("Tools: {count}. Team: {team}.", count=len(listed), team=", ".join(team)))
    elif listed:
        yield Check(name, "ok", msg("Tools: {count}.", count=len(listed)))
    else:
        yield Check(name, "warning", msg("It lists no tools."))
    for source in toolbox.sources:
        try:
            source.kit.check()
        except DeskhandError as error:
            yield Check(name, "error", str(source.place) + ": " + str(error))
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
            yield Check(msg("desk {desk}", desk=desk), "error", str(error))
            continue
        if model not in models:
            models.append(model)
            yield (check := _model(session.settings.home, model, desk))
            if model and check.status == "ok" and (advice := window_advice(model)):
                yield Check(check.id, "warning", advice)


def _model(home: Path, model: "ModelSettings | None", desk: str) -> Check:
    if model is None:
        return Check(
            msg("model"),
            "warning",
            msg("The {desk} desk has none, so it takes no open goals. Run: deskhand init", desk=desk),
        )
    from nodes.model.detection.tool_calling import ToolCallingChoice
    from provider.model_info import with_server_window
    from provider.probe import check_key

    name = msg("model {model}", model=model.model)
    try:
        check_key(model)
        (choice := ToolCallingChoice(home, model)).check()
    except DeskhandError as error:
        return Check(name, "error", str(error))
    window = with_server_window(model).context_window
    if choice.is_constrained:
        works = msg("{address} takes the key and calls tools through constrained replies.", address=model.address)
    else:
        works = msg("{address} takes the key and calls tools.", address=model.address)
    return Check(name, "ok", join(" ", [works, msg("The window is {window} tokens.", window=window)]))
