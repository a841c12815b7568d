"""`deskhand eval retail`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output.terminal import print_json, print_table, progress_bars, say
from deskhand.cli.session import AsJson

if TYPE_CHECKING:
    from evals.retail.replay import Figures


def retail(
    data: Annotated[Path, typer.Option(metavar="DIR", help="The folder with the benchmark's files.")],
    as_json: AsJson = False,
) -> None:
    """Replay the retail benchmark through the gate. Exits 1 if a write ran unapproved or a gold one was blocked."""
    from evals.retail.data import read_benchmark
    from evals.retail.replay import replay

    with progress_bars():
        figures = replay(read_benchmark(data.expanduser()))
    (print_json if as_json else _show)(figures)
    if figures.problems:
        raise typer.Exit(1)


def _show(figures: "Figures") -> None:
    counts = [[name.replace("_", " ").capitalize(), str(value)] for name, value in figures if isinstance(value, int)]
    print_table(["Figure", "Count"], counts)
    for kind, rules in (("Wrong", figures.wrong_stopped_by_rule), ("Matching", figures.matching_stopped_by_rule)):
        if rows := [[rule, str(each.writes), str(each.shop_would_accept)] for rule, each in rules.items()]:
            print_table(["Rule", f"{kind} writes stopped", "The shop would accept"], rows)
    for problem in figures.problems:
        say(problem, style="red")
