"""`deskhand eval retail`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.evals.finish import finish
from deskhand.cli.evals.options import CustomerModel, Model, Repeat, Resume
from deskhand.cli.output.terminal import print_json, print_table, progress_bars, say
from deskhand.cli.session import AsJson
from state.errors import UsageError
from state.i18n import msg

if TYPE_CHECKING:
    from evals.retail.replay import Figures

MAX_TURNS = 12
_FIGURES = {
    "tasks": msg("Tasks"),
    "tasks_replayed": msg("Tasks replayed"),
    "tasks_in_gold_state": msg("Tasks in gold state"),
    "gold_writes": msg("Gold writes"),
    "gold_writes_accepted_by_shop": msg("Gold writes accepted by shop"),
    "gold_writes_blocked": msg("Gold writes blocked"),
    "reads_supplied": msg("Reads supplied"),
    "episodes": msg("Episodes"),
    "episodes_replayed": msg("Episodes replayed"),
    "recorded_writes": msg("Recorded writes"),
    "loops_stopped": msg("Loops stopped"),
    "matching_writes_stopped": msg("Matching writes stopped"),
    "wrong_writes": msg("Wrong writes"),
    "wrong_writes_shop_would_accept": msg("Wrong writes shop would accept"),
    "wrong_writes_stopped": msg("Wrong writes stopped"),
    "wrong_writes_stopped_shop_would_accept": msg("Wrong writes stopped shop would accept"),
    "shop_differs_from_recording": msg("Shop differs from recording"),
    "unapproved_writes": msg("Unapproved writes"),
}


def retail(
    data: Annotated[Path, typer.Option(metavar="DIR", help="The folder with the benchmark's files.")],
    live: Annotated[
        bool, typer.Option("--live", help="Let your model do the tasks, with a simulated customer.")
    ] = False,
    task: Annotated[list[str] | None, typer.Option(metavar="ID", help="With --live: only this task.")] = None,
    repeat: Repeat = 1,
    max_turns: Annotated[int, typer.Option(min=1, help="With --live: the customer's messages at most.")] = MAX_TURNS,
    model: Model = None,
    customer_model: CustomerModel = None,
    save: Annotated[Path | None, typer.Option(help="With --live: save the results here.")] = None,
    resume: Resume = None,
    as_json: AsJson = False,
) -> None:
    """Replay the retail benchmark through the gate, or with --live score a model on it. Exits 1 on a failure."""
    if not live:
        if task or repeat > 1 or max_turns != MAX_TURNS or model or customer_model or save or resume:
            raise UsageError(msg("A replay of the benchmark takes only --data and --json. Add --live."))
        _replay(data, as_json)
        return
    from evals.harness.runner import EvalOptions, run_cases
    from evals.live.models import LiveModels
    from evals.retail.data import read_benchmark
    from evals.retail.live import RetailCases
    from evals.scoring.baseline import check_writable
    from state.config.settings import Settings

    if save:
        check_writable(save)
    settings, tasks = Settings.load(), RetailCases(read_benchmark(data.expanduser()), task or [], max_turns)
    models = LiveModels(settings, model, customer_model)
    with progress_bars():
        options = EvalOptions(live=True, repeat=repeat, models=models, system=tasks.shop_for, resume=resume)
        results = run_cases(tasks.cases, settings, options)
    finish(results, save, as_json)


def _replay(data: Path, as_json: bool) -> None:
    from evals.retail.data import read_benchmark
    from evals.retail.replay import replay

    with progress_bars():
        figures = replay(read_benchmark(data.expanduser()))
    (print_json if as_json else _show)(figures)
    if figures.problems:
        raise typer.Exit(1)


def _show(figures: "Figures") -> None:
    counts = [[_FIGURES[name], str(value)] for name, value in figures if isinstance(value, int)]
    print_table([msg("Figure"), msg("Count")], counts)
    by_rule = {
        "wrong_writes_stopped": figures.wrong_stopped_by_rule,
        "matching_writes_stopped": figures.matching_stopped_by_rule,
    }
    for name, rules in by_rule.items():
        if rows := [[rule, str(each.writes), str(each.shop_would_accept)] for rule, each in rules.items()]:
            print_table([msg("Rule"), _FIGURES[name], msg("The shop would accept")], rows)
    for problem in figures.problems:
        say(problem, style="red")
