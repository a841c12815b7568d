"""How the commands that run cases save their results and exit."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from deskhand.cli.evals.views import show_results
from deskhand.cli.output.terminal import print_json, say, say_error
from state.errors import DeskhandError
from state.i18n import msg

if TYPE_CHECKING:
    from evals.scoring.scores import Results


def save_results(path: Path, results: "Results") -> None:
    from evals.scoring.baseline import save_baseline

    if results.stopped and path.exists():
        say(msg("{path} is left as it was, since this eval did not finish.", path=path), aside=True)
    else:
        save_baseline(path, results)


def finish(results: "Results", save: Path | None, as_json: bool, send: Callable[[], None] | None = None) -> None:
    from evals.scoring.scores import INTERRUPTED

    (print_json if as_json else show_results)(results)
    # The results are out, so a failure from here on must not print a second JSON value.
    try:
        if save:
            save_results(save, results)
        if results.stopped == INTERRUPTED:
            raise typer.Exit(130)
        if send:
            send()
    except DeskhandError as error:
        say_error(error)
        raise typer.Exit(1) from None
    if not results.is_good:
        raise typer.Exit(1)
