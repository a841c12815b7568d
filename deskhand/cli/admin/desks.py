"""`deskhand desk new`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output.terminal import print_json, say
from deskhand.cli.session import AsJson
from state.errors import UsageError
from state.i18n import msg

if TYPE_CHECKING:
    from state.config.settings import Settings
    from tools.sources.draft import DeskDraft

_LOGINS = {"bearer", "basic", "oauth", "headers"}


def new(
    openapi: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An OpenAPI 3 document, as JSON or YAML.")
    ] = None,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="By default, the API's or the server's.")] = None,
    mcp: Annotated[str | None, typer.Option(metavar="SERVER", help="An MCP server's command line, or its URL.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="List only such tools, as in '*refund*'. Repeat it.")
    ] = None,
    env: Annotated[list[str] | None, typer.Option(metavar="VARIABLE", help="Pass it to the MCP command.")] = None,
    bearer: Annotated[str | None, typer.Option(metavar="VARIABLE", help="The variable that holds a token.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a cautious desk for an HTTP API or an MCP server: reads run, writes wait, and what destroys is off."""
    from state.config.edit import editing_config
    from state.config.secrets import load_saved_secrets, secrets_file
    from state.config.settings import Settings, find_config, find_home, read_config

    home = find_home()
    load_saved_secrets(home)
    settings = Settings(home, path := find_config(home), read_config(path))
    draft = _draft(settings, name, openapi, mcp, only or [], env or [], bearer)
    if draft.name in settings.config.desks:
        raise UsageError(
            msg("There is already a desk {name}. Choose a name: deskhand desk new NAME ...", name=draft.name)
        )
    with editing_config(path) as config:
        config["desks"] = config.get("desks") or {}
        config["desks"][draft.name] = draft.desk()
    if as_json:
        about = {"variables": draft.variables, "left_out": draft.left_out}
        return print_json({"desk": draft.name, "config": path, "tools": draft.tools} | about)
    reads, writes, off = map([tool["level"] for tool in draft.tools.values()].count, ("L1", "L3", "L4"))
    say(msg("Added the {name} desk to {path}", name=draft.name, path=path))
    say(
        msg(
            "Reads that run: {reads}. Calls that wait: {writes}. Destructive ones that are off: {off}.",
            reads=reads,
            writes=writes,
            off=off,
        )
    )
    for tool, cause in draft.left_out.items():
        say(msg("Left out {tool}: {cause}", tool=tool, cause=cause), "yellow")
    if mcp:
        say(msg("The levels follow what the server says of its tools. Check them."))
    elif not draft.source.keys() & _LOGINS:
        say(msg("It sends no login. If the API needs a token, add bearer: ${{NAME}} to the source."), "yellow")
    say(msg("Only you can use it, until you remove its `roles`. Raise any read that changes something to L3."))
    if draft.variables:
        say(
            msg(
                "Set {variables} in the environment or in {file}",
                variables=", ".join(draft.variables),
                file=secrets_file(home),
            )
        )
    for variable, address in draft.addresses.items():
        say("  " + msg("For {variable}, the document has {address}", variable=variable, address=address))
    return say(msg('Then run: deskhand run "YOUR GOAL" --desk {name} --dry-run', name=draft.name))


def _draft(
    settings: "Settings",
    name: str | None,
    openapi: Path | None,
    mcp: str | None,
    only: list[str],
    env: list[str],
    bearer: str | None,
) -> "DeskDraft":
    from tools.sources.config_location import ConfigLocation

    if not all(each.isascii() and each.isidentifier() for each in [*env, *([bearer] if bearer else [])]):
        raise UsageError(msg("--env and --bearer take the name of an environment variable, not its value."))
    login = {"bearer": f"${{{bearer}}}"} if bearer else {}
    if mcp and not openapi:
        from tools.sources.mcp.draft_desk import draft_desk as from_server

        settings.config_path.parent.mkdir(parents=True, exist_ok=True)  # The command runs there.
        place = ConfigLocation(settings.config_path, "new desk", settings.home)
        return from_server(mcp, name, only, login, env, place)
    if openapi and not (mcp or env):
        from tools.sources.openapi.draft_desk import draft_desk as from_document

        return from_document(openapi, name, only, login, settings.home)
    raise UsageError(msg("Give either --openapi FILE, or --mcp with a command line or a URL. --env is for --mcp."))
