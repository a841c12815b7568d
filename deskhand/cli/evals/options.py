"""The options that several of the `eval` commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output.terminal import say
from state.i18n import msg

if TYPE_CHECKING:
    from evals.harness.case import Case
    from state.config.settings import Settings

Paths = Annotated[
    list[Path] | None,
    typer.Argument(help="Cases, or folders of them. Default: evals/ beside the config.", show_default=False),
]
Shipped = Annotated[bool, typer.Option("--shipped", help="The cases that come with Deskhand.")]
Only = Annotated[list[str] | None, typer.Option("--only", help="Only names that hold this.", show_default=False)]
Repeat = Annotated[int, typer.Option(min=1, help="Tries of each case by a live model, for pass^k.")]
Model = Annotated[str | None, typer.Option(help="With --live: this model, in place of the desk's.")]
Resume = Annotated[
    Path | None, typer.Option(metavar="FILE", help="With --live: save each try there, and skip those that it holds.")
]
CustomerModel = Annotated[str | None, typer.Option(help="The simulated customer's model, if not the desk's own.")]


def chosen_cases(paths: list[Path] | None, shipped: bool, only: list[str] | None) -> tuple["Settings", list["Case"]]:
    """The user's ledger is not opened."""
    from evals.harness.case_files import SHIPPED, find_cases, own_cases
    from state.config.settings import Settings

    settings = Settings.load()
    folders = [*(paths or []), *[SHIPPED] * shipped]
    if not folders and not own_cases(settings).exists():
        say(msg("You have no cases yet (deskhand eval add RUN), so these are the shipped ones."), aside=True)
        folders = [SHIPPED]
    return settings, find_cases(folders or [own_cases(settings)], only or ())
