"""`deskhand users`: who may use the servers, and with which roles."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output.terminal import print_json, print_table, say
from deskhand.cli.session import AsJson, Session
from state.errors import UsageError
from state.i18n import msg

if TYPE_CHECKING:
    from deskhand.server.requests.tokens import Tokens

app = typer.Typer()
Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]
Roles = Annotated[list[str] | None, typer.Option("--role", help="Repeat it for more. The role owner sees everything.")]


@app.callback(invoke_without_command=True)
def users(context: typer.Context, as_json: AsJson = False) -> None:
    """Who may use the console and the API, and with which roles."""
    if context.invoked_subcommand is None:
        list_users(as_json)


@app.command("list")
def list_users(as_json: AsJson = False) -> None:
    """List the users and their roles."""
    people = Session(as_json).service.ledger.people.all()
    if as_json:
        print_json([{"name": person.name, "roles": sorted(person.roles)} for person in people])
    else:
        print_table([msg("User"), msg("Roles")], [(person.name, ", ".join(sorted(person.roles))) for person in people])


@app.command()
def add(name: Name, role: Roles = None, as_json: AsJson = False) -> None:
    """Add a user, and print their token."""
    session = Session(as_json)
    with session.service.ledger.transaction():
        if _is_known(session, name):
            raise UsageError(
                msg(
                    "There is already a user {name}. For a new token, run: deskhand users token {name} --new", name=name
                )
            )
        _set_roles(session, "add", _word(name), role or [])
        made = _tokens(session).renew(name)
    _show_token(session, name, made)


@app.command()
def roles(name: Name, role: Roles = None, as_json: AsJson = False) -> None:
    """Replace a user's roles."""
    session = Session(as_json)
    if not _is_known(session, name):
        raise UsageError(msg("There is no user {name}. Add them with: deskhand users add {name}", name=name))
    _set_roles(session, "roles", name, role or [])
    list_users(as_json)


@app.command()
def token(
    name: Name,
    new: Annotated[bool, typer.Option("--new", help="Make a new one. The old one stops working.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the owner's token, or make a new one for anyone."""
    session = Session(as_json)
    if not new and name != session.person.name:
        raise UsageError(msg("Only a hash of {name}'s token is kept. To replace it, add --new.", name=name))
    shown = _tokens(session).renew(name) if new else _tokens(session).owners()
    if new:
        _record(session, "token", name)
    _show_token(session, name, shown)


@app.command()
def remove(name: Name, as_json: AsJson = False) -> None:
    """Take away a user's token and roles. Their runs and memory stay."""
    session = Session(as_json)
    if name == session.person.name:
        raise UsageError(msg("The owner cannot be removed. For a new token, run: deskhand users token owner --new"))
    session.service.ledger.people.remove(name)
    _record(session, "remove", name)
    if left := [action.id for action, run in session.service.waiting(session.person) if run.user == name]:
        say(
            msg(
                "What {name} asked for still waits: {ids}. Close it with: deskhand reject ID",
                name=name,
                ids=", ".join(left),
            ),
            aside=True,
        )
    list_users(as_json)


def _word(text: str) -> str:
    from state.runs import USER_NAME

    if not re.fullmatch(USER_NAME, text):
        raise UsageError(
            msg("{text} cannot be a name or a role. Use up to 64 letters, digits and . @ + - _", text=repr(text))
        )
    return text


def _is_known(session: Session, name: str) -> bool:
    return any(person.name == name for person in session.service.ledger.people.all())


def _set_roles(session: Session, verb: str, name: str, given: list[str]) -> None:
    named = sorted({_word(role.strip()) for each in given for role in each.split(",")})
    session.service.ledger.people.set_roles(name, named)
    _record(session, verb, f"{name}: " + (", ".join(named) or msg("no roles")))


def _record(session: Session, verb: str, text: str) -> None:
    from state.runs import Event

    session.service.ledger.events.add(Event(kind="admin", name=f"users {verb}", user=session.person.name, text=text))


def _tokens(session: Session) -> "Tokens":
    from deskhand.server.requests.tokens import Tokens

    return Tokens(session.settings.home, session.service.ledger)


def _show_token(session: Session, name: str, shown: str) -> None:
    if session.as_json:
        print_json({"name": name, "roles": sorted(session.service.ledger.people.named(name).roles), "token": shown})
        return
    if name != session.person.name:
        say(msg("This is {name}'s token. It is not shown again.", name=name), aside=True)
    say(shown)
