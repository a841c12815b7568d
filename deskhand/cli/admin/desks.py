"""`deskhand desk new`."""

from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.output.terminal import print_json, say
from deskhand.cli.session import AsJson
from state.errors import UsageError


def new(
    openapi: Annotated[Path, typer.Option(metavar="FILE", help="An OpenAPI 3 document, as JSON or YAML.")],
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="By default, from the API's title.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a cautious desk for an HTTP API to deskhand.yaml: reads run, writes wait, and deletes are off."""
    from state.config.edit import editing_config
    from state.config.secrets import secrets_file
    from state.config.settings import find_config, find_home, read_config
    from tools.sources.openapi.draft_desk import draft_desk

    draft, path = draft_desk(openapi, name), find_config(find_home())
    if draft.name in read_config(path).desks:
        raise UsageError(f"There is already a desk {draft.name}. Choose a name: deskhand desk new NAME --openapi FILE")
    with editing_config(path) as config:
        config["desks"] = config.get("desks") or {}
        config["desks"][draft.name] = draft.desk
    tools = draft.desk["tools"]
    if as_json:
        about = {"variables": draft.variables, "left_out": draft.left_out}
        return print_json({"desk": draft.name, "config": path, "tools": tools} | about)
    reads, writes, deletes = ([tool["level"] for tool in tools.values()].count(level) for level in ("L1", "L3", "L4"))
    say(f"Added the {draft.name} desk to {path}")
    say(f"Reads that run: {reads}. Writes that wait: {writes}. Deletes that are off: {deletes}.")
    for operation, cause in draft.left_out.items():
        say(f"Left out {operation}: {cause}", "yellow")
    say("Only you can use it, until you remove its `roles`. Raise any read that changes something to L3.")
    if draft.variables:
        say(f"Set {', '.join(draft.variables)} in the environment or in {secrets_file(find_home())}")
    return say(f'Then run: deskhand run "YOUR GOAL" --desk {draft.name} --dry-run')
