"""The API that every console page calls: who is signed in, and whether anything has happened."""

from deskhand.console.api.approvals import waiting_count
from deskhand.console.api.staff import staffed_desks
from deskhand.console.calls import ApiCall, Console
from state.config.settings import Settings
from state.errors import DeskhandError
from state.playbooks import playbook_desks
from state.runs import MANAGER_DESK, NOTES_DESK, Person


def me(console: Console, call: ApiCall) -> object:
    settings, person = console.service.settings, call.person
    notes, desks = settings.config.notes, settings.config.desks
    may_organise = settings.desk(NOTES_DESK).admits(person)
    return {
        "name": person.name,
        "roles": sorted(person.roles),
        "is_owner": person.is_owner,
        "is_staff": any(desks[name].handover for name in staffed_desks(console, call)),
        "is_customer": not (person.roles or may_organise),
        "desks": [name for name, desk in desks.items() if desk.admits(person)],
        "chat_desks": [
            {"name": name, "description": desks[name].description, "has_model": _has_model(settings, name)}
            for name in _chat_desks(settings, person)
        ],
        "users": console.listings.users() if person.is_owner else [person.name],
        "folders": {"inbox": notes.inbox, "library": notes.library} if person.is_owner else None,
        "may_organise": may_organise,
        "may_tidy": all(desks[name].admits(person) for name in playbook_desks()),
        "has_folders": bool(notes.inbox and notes.library),
    }


def pulse(console: Console, call: ApiCall) -> object:
    console.text_index.clear_if_erased()
    return {"event": console.listings.last_event(), "waiting": waiting_count(console, call)}


def _chat_desks(settings: Settings, person: Person) -> list[str]:
    """The usual one first. The manager is offered only where it has a choice to make for this person."""
    desks = settings.config.desks
    own = [name for name in desks if name not in (MANAGER_DESK, *playbook_desks()) and desks[name].admits(person)]
    team = [name for name in desks[MANAGER_DESK].team if name in own]
    manager = [MANAGER_DESK] if len(team) > 1 and desks[MANAGER_DESK].admits(person) else []
    return list(dict.fromkeys([*manager, *team, *own]))


def _has_model(settings: Settings, desk: str) -> bool:
    try:
        return settings.model_for(desk) is not None
    except DeskhandError:
        return False  # Sending a message gives the cause.
