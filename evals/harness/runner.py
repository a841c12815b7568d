"""Runs cases and scores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean

from evals.harness.case import Case
from evals.harness.run_case import CaseRun, live_model, run_case
from evals.harness.snapshots import first_drift, read_snapshot
from evals.scoring.judge import judge
from evals.scoring.scores import CaseResult, Results, Trial
from evals.scripted import ScriptedEndpoint
from provider.errors import ProviderError
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.model import ModelSettings
from state.progress import progress_listener

MOST_OUTAGES = 3
NO_MODEL = "--live and --judge need a model. Run `deskhand init`, or set DESKHAND_MODEL and OPENAI_BASE_URL."


@dataclass(frozen=True)
class EvalOptions:
    """How an eval is run: live or replayed, how often, and with which checks."""

    live: bool = False
    repeat: int = 1  # Of each case that a live model runs. Any other comes out the same every time.
    drift: bool = True
    judge: bool = False
    judge_model: str | None = None


def required_model(settings: Settings, case: Case) -> ModelSettings:
    if model := live_model(settings, case.desk):
        return model
    raise UsageError(NO_MODEL)


def run_cases(cases: Sequence[Case], settings: Settings, options: EvalOptions) -> Results:
    models = {required_model(settings, case).model for case in cases if options.live and case.needs_model}
    judges = {case.desk: required_model(settings, case) for case in cases if options.judge and case.layer != "tool"}
    if options.judge_model:
        judges = {desk: model.model_copy(update={"model": options.judge_model}) for desk, model in judges.items()}
    results, outages = [], 0
    with ScriptedEndpoint() as endpoint:
        for done, case in enumerate(cases):
            progress_listener().progress(case.name, done, len(cases))
            live, trials = options.live and case.needs_model, []
            for _ in range(options.repeat if live else 0 if case.layer == "live" else 1):
                started = datetime.now(UTC)
                case_run = run_case(case, settings, endpoint, live)
                outage = (
                    case_run.report if live and case_run.report and case_run.report.reason == "endpoint_error" else None
                )
                outages = outages + 1 if outage else 0 if live else outages
                if outage and outages == MOST_OUTAGES:
                    raise DeskhandError(f"The eval stopped, since the endpoint keeps failing: {outage.answer}")
                trials.append(_trial(case, case_run, started, drift=options.drift and not live))
                if case.desk in judges and case.layer != "tool" and case_run.report:
                    _mark(trials[-1], case, case_run, judges[case.desk])
            layer = "live" if live else case.layer
            results.append(CaseResult(name=case.name, layer=layer, desk=case.desk, origin=case.origin, trials=trials))
    return Results.of(results, sorted(models), options.live)


def _trial(case: Case, case_run: CaseRun, started: datetime, drift: bool) -> Trial:
    recorded = read_snapshot(case) if drift and case_run.transcript else None
    drifted = first_drift(recorded, case_run.transcript) if recorded is not None else None
    problems = case_run.unmet + case_run.wrong_calls
    return Trial(
        passed=not (problems or drifted),
        completed=not case_run.unmet,
        tool_accuracy=fmean(case_run.accuracies) if case_run.accuracies else None,
        steps=case_run.steps,
        tokens=case_run.tokens,
        problems=problems,
        drift=drifted,
        calls=case_run.calls,
        answer=case_run.report.answer if case_run.report else "",
        started=started,
        ended=datetime.now(UTC),
    )


def _mark(trial: Trial, case: Case, case_run: CaseRun, model: ModelSettings) -> None:
    try:
        trial.judge = judge(case, case_run, model)
    except ProviderError as error:
        trial.judge_error = str(error)
