"""`deskhand tools list`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.cli.output.terminal import print_json, print_table, say, shorten
from deskhand.cli.session import AsJson, Session, User
from state.i18n import msg

if TYPE_CHECKING:
    from tools.sources import LoadedSource
    from tools.toolbox import Toolbox

DeskName = Annotated[str | None, typer.Option("--desk", help="Only this desk.", show_default=False)]
Unlisted = Annotated[bool, typer.Option("--unlisted", help="The tools that a source has and the desk does not list.")]
MOST_NAMED = 12
_HEADINGS = {
    "id": msg("Id"),
    "desk": msg("Desk"),
    "level": msg("Level"),
    "verdict": msg("Verdict"),
    "source": msg("Source"),
}


def toolbox_of(session: Session, desk: str) -> "Toolbox":
    """The tools that a run on this desk would have. No run is recorded."""
    from state.runs import Run

    run = Run.unrecorded(session.person.name, desk)
    return session.service.services.toolbox(run)


def list_tools(desk: DeskName = None, user: User = None, unlisted: Unlisted = False, as_json: AsJson = False) -> None:
    """List each desk's tools, with their level and what a call leads to."""
    session = Session(as_json, user)
    desks = [desk] if desk else session.settings.config.desks
    toolboxes = {name: toolbox_of(session, name) for name in desks}
    rows = [row for toolbox in toolboxes.values() for row in (_unlisted_rows if unlisted else _rows)(toolbox)]
    if as_json:
        print_json(rows)
        return
    keys = ("id", "desk", "source") if unlisted else ("id", "desk", "level", "verdict", "source")
    cells = ([*(row[key] for key in keys), shorten(row["description"], 80)] for row in rows)
    print_table([*(_HEADINGS[key] for key in keys), msg("Description")], cells)
    for name, toolbox in () if unlisted else toolboxes.items():
        if names := [tool for _, tool in _unlisted(toolbox)]:
            tools = ", ".join(names[:MOST_NAMED])
            if more := names[MOST_NAMED:]:
                tools = msg("{first} and {count} more", first=tools, count=len(more))
            say(msg("Not listed by the {desk} desk: {tools}. --unlisted describes them.", desk=name, tools=tools))


def _unlisted(toolbox: "Toolbox") -> list[tuple["LoadedSource", str]]:
    return [(source, name) for source in toolbox.sources for name in source.names if name not in toolbox.desk.tools]


def _unlisted_rows(toolbox: "Toolbox") -> list[dict[str, Any]]:
    return [
        {"id": name, "desk": toolbox.context.run.desk, "source": source.kind, "description": source.summary(name)}
        for source, name in _unlisted(toolbox)
    ]


def _verdict(toolbox: "Toolbox", name: str) -> str:
    from tools.policy.permissions import ruling_of

    if not toolbox.may_call(name):
        return msg("refused")
    return msg("waits") if ruling_of(toolbox.entries[name].policy).stages else msg("runs")


def _rows(toolbox: "Toolbox") -> list[dict[str, Any]]:
    from tools.schemas import compact

    return [
        {
            "id": name,
            "desk": toolbox.context.run.desk,
            "level": entry.policy.level,
            "verdict": _verdict(toolbox, name),
            "source": entry.source,
            "description": entry.tool.description,
            "parameters": compact(entry.tool.parameters()),
        }
        for name, entry in toolbox.entries.items()
        if not entry.tool.internal
    ]
