"""The command that starts any playbook."""

import json
from typing import Annotated

import typer

from deskhand.cli.session import AsJson, DryRun, Session, User
from state.errors import UsageError
from state.i18n import msg


def job(
    name: Annotated[str, typer.Argument(metavar="PLAYBOOK", help="The playbook's name.")],
    options: Annotated[str, typer.Argument(metavar="[OPTIONS]", help="Its options, as a JSON object.")] = "{}",
    user: User = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Start a playbook by name, with the options that a server's job takes."""
    given = _json_object(options) | ({"dry_run": True} if dry_run else {})
    session = Session(as_json, user)
    session.drive(lambda: [session.agent.job(name, **given)])


def _json_object(text: str) -> dict[str, object]:
    example = """'{"limit": 5}'"""
    try:
        parsed = json.loads(text)
    except ValueError as error:
        wanted = msg("The options must be a JSON object, such as {example}: {error}.", example=example, error=error)
        raise UsageError(wanted) from error
    if not isinstance(parsed, dict):
        raise UsageError(msg("The options must be a JSON object, such as {example}.", example=example))
    return parsed
