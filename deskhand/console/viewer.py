"""The API that every console page calls: who is signed in, and whether anything has happened."""

from uuid import uuid4

from deskhand.console.approvals import waiting_count
from deskhand.console.calls import ApiCall, Console
from deskhand.console.staff import staffed_desks
from nodes.run.start import choose_desk
from state.config.settings import Settings
from state.errors import DeskhandError
from state.runs import NOTES_DESK


def me(console: Console, call: ApiCall) -> object:
    settings, person = console.service.settings, call.person
    desks = [
        {"name": name, "description": desk.description, "model": _model_of(settings, name)}
        for name, desk in settings.config.desks.items()
        if desk.admits(person)
    ]
    notes = settings.config.notes
    return {
        "name": person.name,
        "roles": sorted(person.roles),
        "is_owner": person.is_owner,
        "is_staff": any(settings.desk(name).handover for name in staffed_desks(console, call)),
        "desks": desks,
        "usual_desk": choose_desk(console.service.services, None, thread=str(uuid4())),
        "users": console.listings.users() if person.is_owner else [person.name],
        "folders": {"inbox": notes.inbox, "library": notes.library} if person.is_owner else None,
        "may_organise": settings.desk(NOTES_DESK).admits(person),
        "has_folders": bool(notes.inbox and notes.library),
    }


def pulse(console: Console, call: ApiCall) -> object:
    return {"event": console.listings.last_event(), "waiting": waiting_count(console, call)}


def _model_of(settings: Settings, desk: str) -> str | None:
    try:
        return settings.required_model(desk).model
    except DeskhandError:
        return None  # Sending a message gives the cause.
