"""`deskhand eval compare`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.evals.finish import finish, save_results
from deskhand.cli.evals.options import CustomerModel, Only, Paths, Repeat, Shipped, chosen_cases
from deskhand.cli.evals.views import show_comparison
from deskhand.cli.output.terminal import print_json, progress_bars, say
from deskhand.cli.session import AsJson
from state.errors import UsageError
from state.i18n import msg

if TYPE_CHECKING:
    from evals.live.variants import Variant

SIDE = "A model's name, `current`, instructions (.md, .txt), a config (.yaml) or saved results (.json)."


def compare(
    first: Annotated[str, typer.Argument(help=SIDE, show_default=False)],
    second: Annotated[str, typer.Argument(help="The same, for the other side.", show_default=False)],
    paths: Paths = None,
    shipped: Shipped = False,
    only: Only = None,
    repeat: Repeat = 1,
    customer_model: CustomerModel = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Save 1.json and 2.json there.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show two models or prompts side by side: completion, steps, tokens and time."""
    from evals.harness.runner import EvalOptions, run_cases
    from evals.scoring.baseline import read_results
    from evals.scoring.comparison import Comparison
    from evals.scoring.scores import INTERRUPTED

    sides = dict(enumerate((first, second), 1))
    results = {
        at: read_results(Path(side).expanduser()) for at, side in sides.items() if side.lower().endswith(".json")
    }
    if to_run := {at: side for at, side in sides.items() if at not in results}:
        if any(each.mode != "live" for each in results.values()):
            raise UsageError(msg("A replay's results cannot be compared with a live model's. Save some with --live."))
        files = _files(save, to_run, [sides[at] for at in results]) if save else {}
        for at, variant in _variants(to_run, paths, shipped, only, customer_model).items():
            say(msg("Running {side}", side=sides[at]), aside=True)
            with progress_bars():
                options = EvalOptions(live=True, repeat=repeat, models=variant.models)
                results[at] = run_cases(variant.cases, variant.models.settings, options)
            if results[at].stopped == INTERRUPTED or not any(case.judged for case in results[at].cases):
                finish(results[at], files.get(at), as_json)  # Nothing is left to compare, so this exits.
            if save:
                save_results(files[at], results[at])
    elif paths or shipped or only:
        raise UsageError(msg("Both sides are saved results, so there are no cases to choose."))
    comparison = Comparison.of((first, second), (results[1], results[2]))
    (print_json if as_json else show_comparison)(comparison)
    for stopped in filter(None, (results[at].stopped for at in to_run)):
        say(stopped, style="red", aside=True)
        raise typer.Exit(1)


def _files(folder: Path, to_run: Iterable[int], saved: list[str]) -> dict[int, Path]:
    from evals.scoring.baseline import check_writable

    files = {at: folder / f"{at}.json" for at in to_run}
    for file in files.values():
        check_writable(file)
        if any(file.resolve() == Path(side).expanduser().resolve() for side in saved):
            raise UsageError(
                msg(
                    "{file} would be replaced by the other side's results. Swap the sides, or --save elsewhere.",
                    file=file,
                )
            )
    return files


def _variants(
    sides: dict[int, str], paths: list[Path] | None, shipped: bool, only: list[str] | None, customer_model: str | None
) -> dict[int, "Variant"]:
    """Both are read before either runs, so that a slip in the second costs nothing."""
    from evals.live.models import LiveModels
    from evals.live.variants import variant_of

    settings, cases = chosen_cases(paths, shipped, only)
    if not (cases := [case for case in cases if case.needs_model]):
        raise UsageError(msg("None of these cases asks a model anything, so there is nothing to compare."))
    models = LiveModels(settings, customer_name=customer_model)
    return {at: variant_of(side, cases, models) for at, side in sides.items()}
