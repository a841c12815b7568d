"""`deskhand eval`."""

from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.evals.compare import compare
from deskhand.cli.evals.finish import finish
from deskhand.cli.evals.options import CustomerModel, Model, Only, Paths, Repeat, Resume, Shipped, chosen_cases
from deskhand.cli.evals.retail import retail
from deskhand.cli.evals.views import say_problems
from deskhand.cli.output.terminal import print_json, print_table, progress_bars, say, shorten
from deskhand.cli.session import AsJson, RunId, Session
from state.errors import UsageError
from state.i18n import join, msg

group = typer.Typer(help="Test a desk against cases, in a scratch home. By itself, it is `eval run`.")


@group.callback(invoke_without_command=True)
def by_itself(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        run(as_json=as_json)
    elif as_json:
        raise UsageError(msg("Put --json after {command}.", command=context.invoked_subcommand))


@group.command()
def run(
    paths: Paths = None,
    shipped: Shipped = False,
    only: Only = None,
    live: Annotated[bool, typer.Option("--live", help="Let your model play, in place of recorded replies.")] = False,
    repeat: Repeat = 1,
    model: Model = None,
    customer_model: CustomerModel = None,
    judge: Annotated[bool, typer.Option("--judge", help="Have a model mark each case from 0 to 5.")] = False,
    judge_model: Annotated[str | None, typer.Option(help="The judge, if not the desk's own model.")] = None,
    drift: Annotated[bool, typer.Option(help="Compare each replay with its recording.")] = True,
    baseline: Annotated[Path | None, typer.Option(help="Fail only on what got worse since this file.")] = None,
    save_baseline: Annotated[
        Path | None, typer.Option("--save", "--save-baseline", help="Save the results here.")
    ] = None,
    resume: Resume = None,
    langsmith: Annotated[str | None, typer.Option(metavar="DATASET", help="Send cases and results there.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run tool tests and replays, or with --live end-to-end cases. Exits 1 on a failure or a regression."""
    from evals.harness.runner import EvalOptions, run_cases
    from evals.live.models import LiveModels
    from evals.scoring import baseline as baselines
    from evals.scoring.to_langsmith import check_key, send

    if repeat > 1 and not live:
        raise UsageError(msg("A replay comes out the same every time, so --repeat needs --live."))
    if (model or customer_model or resume) and not live:
        raise UsageError(msg("A replay asks no model, so --model, --customer-model and --resume need --live."))
    settings, cases = chosen_cases(paths, shipped, only)
    before = baselines.read_baseline(baseline, live) if baseline else None
    if save_baseline:
        baselines.check_writable(save_baseline)
    if langsmith:
        check_key()
    with progress_bars():
        models = LiveModels(settings, model, customer_model)
        options = EvalOptions(live, repeat, drift, judge or bool(judge_model), judge_model, models, resume=resume)
        results = run_cases(cases, settings, options)
    if results.skipped == len(cases):
        raise UsageError(msg("Nothing ran, since no case has recorded replies. Let a model play them with --live."))
    if before:
        results.regressions = baselines.regressions(before, results)

    def send_results() -> None:
        if langsmith:
            sent = send(langsmith, cases, results)
            say(msg("Sent to LangSmith as the experiment {experiment}.", experiment=sent.experiment), aside=True)

    finish(results, save_baseline, as_json, send_results)


@group.command()
def add(
    run_id: RunId,
    to: Annotated[Path | None, typer.Option(help="The folder. Default: evals/ beside the config.")] = None,
    name: Annotated[str | None, typer.Option(help="The case's name.")] = None,
    origin: Annotated[str | None, typer.Option(help="Who or what played it, such as a model's name.")] = None,
    config: Annotated[Path | None, typer.Option(help="Tie the case to this config, not to yours.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a case of a run, with the earlier turns and the decisions of its thread."""
    from evals.record.capture import capture

    session = Session(as_json)
    captured = capture(session.service, session.person, run_id, to, name, origin, config)
    if as_json:
        print_json(captured)
    else:
        verdict = msg("It passes.") if captured.passes else msg("It does not pass yet.")
        say(join(" ", [msg("Wrote {path}.", path=captured.path), verdict]))
        say_problems(captured.warnings)
    if not captured.passes:
        raise typer.Exit(1)


@group.command()
def accept(
    paths: Paths = None,
    only: Only = None,
    live: Annotated[bool, typer.Option("--live", help="First record new replies from your model.")] = False,
    reload_tools: Annotated[
        bool, typer.Option("--reload-tools", help="First load the desk's sources, for their tools' descriptions.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Accept drift: record what the cases do now. One that misses its expectations is left as it is."""
    from evals.harness import update_snapshots
    from evals.harness.case_files import find_cases, own_cases
    from state.config.settings import Settings

    settings = Settings.load()
    folders = paths or [own_cases(settings)]
    if reload_tools:
        update_snapshots.reload_tools(find_cases(folders, only or ()), settings)
    with progress_bars():
        accepted = update_snapshots.accept(find_cases(folders, only or ()), settings, live)
    if as_json:
        print_json(accepted)
    else:
        for name, problems in accepted.failing.items():
            say(msg("{name} fails, so it was not recorded", name=name), style="red")
            say_problems(problems)
        changed, unchanged = len(accepted.changed), len(accepted.unchanged)
        say(msg("{changed} recorded anew, {unchanged} unchanged.", changed=changed, unchanged=unchanged))
    if accepted.failing:
        raise typer.Exit(1)


@group.command("list")
def list_cases(paths: Paths = None, shipped: Shipped = False, only: Only = None, as_json: AsJson = False) -> None:
    """List cases, with their layer and origin."""
    keys = {
        "name": msg("Name"),
        "layer": msg("Layer"),
        "desk": msg("Desk"),
        "origin": msg("Origin"),
        "about": msg("About"),
    }
    cases = chosen_cases(paths, shipped, only)[1]
    if as_json:
        print_json([{key: getattr(case, key) for key in (*keys, "path")} for case in cases])
    else:
        print_table([*keys.values()], ([shorten(getattr(c, key), 70) for key in keys] for c in cases))


@group.command()
def push(
    dataset: Annotated[str, typer.Argument(help="A LangSmith dataset. It is made if need be.")],
    paths: Paths = None,
    shipped: Shipped = False,
    only: Only = None,
    as_json: AsJson = False,
) -> None:
    """Send the cases' steps and expectations to a LangSmith dataset."""
    from evals.scoring.to_langsmith import send

    sent = send(dataset, chosen_cases(paths, shipped, only)[1])
    if as_json:
        print_json(sent)
    else:
        say(msg("Sent {examples} cases to {dataset}.", examples=sent.examples, dataset=dataset))


group.command()(compare)
group.command()(retail)
