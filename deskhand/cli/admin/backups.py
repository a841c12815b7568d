"""`deskhand backup` and `deskhand restore`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.output.terminal import clock, print_json, say
from deskhand.cli.session import AsJson, Session
from state.errors import DeskhandError


def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A new file, or a folder to put a dated one in.")
    ] = Path(),
    as_json: AsJson = False,
) -> None:
    """Copy the home into one file, even while Deskhand runs. Libraries are not in it."""
    from rich.filesize import decimal

    from deskhand.services.backup.create import NAME, back_up
    from state.config.settings import Settings

    target = file.expanduser().resolve()
    if target.is_dir():
        target /= NAME.format(datetime.now().strftime("%Y%m%d-%H%M%S"))
    made = back_up(Settings.load(), target)
    if as_json:
        print_json(made)
        return
    say(f"Backed up {made.files} files to {made.file} ({decimal(made.size)}).")
    for path in made.left_out:
        say(f"Left out, since it is outside the home: {path}", "yellow")
    say("It holds your keys and conversations, so keep it private. Your notes are not in it.", "dim")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="From `deskhand backup`.")],
    as_json: AsJson = False,
) -> None:
    """Bring a backup back into an empty home. What waited in it must be checked before it can run."""
    from deskhand.services.backup.restore import restore
    from state.config.settings import Settings
    from state.report import moment

    settings = Settings.load()
    manifest = restore(settings, file.resolve())
    try:
        session = Session()
    except DeskhandError as error:
        raise DeskhandError(f"{settings.home} is restored, but cannot be opened yet. {error}") from error
    checks = [each.id for each in session.service.approvals(session.person) if each.kind == "retry"]
    if as_json:
        print_json({"home": settings.home, "made": moment(manifest.made_at), "to_check": checks})
        return
    say(f"Restored {settings.home} as it was at {clock(manifest.made_at)}.")
    if checks:
        say(f"Calls that may have run since: {len(checks)}. Check each one, then decide: deskhand approvals", "yellow")
    say("Users removed, tokens replaced and memories forgotten since then are back. See: deskhand users", "dim")
