"""`deskhand backup` and `deskhand restore`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.output.terminal import clock, print_json, say
from deskhand.cli.session import AsJson, Session
from state.errors import DeskhandError
from state.i18n import msg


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
    size = decimal(made.size)
    say(msg("Backed up {files} files to {file} ({size}).", files=made.files, file=made.file, size=size))
    for path in made.left_out:
        say(msg("Left out, since it is outside the home: {path}", path=path), "yellow")
    say(msg("It holds your keys and conversations, so keep it private. Your notes are not in it."), "dim")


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
        raise DeskhandError(
            msg("{home} is restored, but cannot be opened yet. {error}", home=settings.home, error=error)
        ) from error
    checks = [each.id for each in session.service.approvals(session.person) if each.kind == "retry"]
    if as_json:
        print_json({"home": settings.home, "made": moment(manifest.made_at), "to_check": checks})
        return
    say(msg("Restored {home} as it was at {time}.", home=settings.home, time=clock(manifest.made_at)))
    if checks:
        say(
            msg(
                "Calls that may have run since: {count}. Check each one, then decide: deskhand approvals",
                count=len(checks),
            ),
            "yellow",
        )
    say(msg("Users removed, tokens replaced and memories forgotten since then are back. See: deskhand users"), "dim")
