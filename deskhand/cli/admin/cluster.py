"""Commands for several machines."""

from typing import Annotated

import typer

from deskhand.cli.output.terminal import print_json, say
from deskhand.cli.session import AsJson
from state.i18n import msg


def cluster(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 2026,
    host: Annotated[str, typer.Option(help="The address to listen on. Put TLS in front of any other.")] = "127.0.0.1",
) -> None:
    """Start one instance of a cluster: the graph on Aegra, with the console."""
    from deskhand.cluster.launch import run_instance
    from state.config.settings import Settings

    run_instance(Settings.load(), host, port)


def move_to_postgres(as_json: AsJson = False) -> None:
    """Move this home's ledger and checkpoints to the empty database in DESKHAND_DATABASE_URL."""
    from deskhand.services import move_to_postgres as moving
    from state.config.settings import Settings

    moved = moving.move_to_postgres(Settings.load())
    if as_json:
        print_json({"rows": moved.rows, "old_files": str(moved.old_files)})
        return
    say(
        msg(
            "Moved to PostgreSQL. Runs: {runs:,}. Memories: {memories:,}.",
            runs=moved.rows["runs"],
            memories=moved.rows["memories"],
        )
    )
    say(
        msg(
            "The SQLite files are in {old_files}. Delete it once you have a backup: `forget` does not reach it.",
            old_files=moved.old_files,
        )
    )
