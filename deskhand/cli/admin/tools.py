"""`deskhand tools list`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.cli.output.terminal import print_json, print_table, shorten
from deskhand.cli.session import AsJson, Session, User

if TYPE_CHECKING:
    from tools.toolbox import Toolbox

DeskName = Annotated[str | None, typer.Option("--desk", help="Only this desk.", show_default=False)]


def toolbox_of(session: Session, desk: str) -> "Toolbox":
    """The tools that a run on this desk would have. No run is recorded."""
    from state.runs import Run

    run = Run.unrecorded(session.person.name, desk)
    return session.service.services.toolbox(run)


def list_tools(desk: DeskName = None, user: User = None, as_json: AsJson = False) -> None:
    """List each desk's tools, with their level and what a call leads to."""
    session = Session(as_json, user)
    desks = [desk] if desk else session.settings.config.desks
    rows = [row for name in desks for row in _rows(toolbox_of(session, name))]
    if as_json:
        print_json(rows)
    else:
        keys = ("id", "desk", "level", "verdict", "source")
        cells = ([*(row[key] for key in keys), shorten(row["description"], 80)] for row in rows)
        print_table([*map(str.capitalize, keys), "Description"], cells)


def _rows(toolbox: "Toolbox") -> list[dict[str, Any]]:
    from tools.policy.permissions import ruling_of
    from tools.schemas import compact

    return [
        {
            "id": name,
            "desk": toolbox.context.run.desk,
            "level": entry.policy.level,
            "verdict": ("waits" if ruling_of(entry.policy).stages else "runs") if toolbox.may_call(name) else "refused",
            "source": entry.source,
            "description": entry.tool.description,
            "parameters": compact(entry.tool.parameters()),
        }
        for name, entry in toolbox.entries.items()
        if not entry.tool.internal
    ]
