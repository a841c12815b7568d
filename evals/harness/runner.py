"""Runs cases and scores them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from evals.harness.case import Case, Expect, RecordedReply, Step
from evals.harness.run_case import CaseRun, SimulatedSystem, run_case
from evals.harness.snapshots import first_drift, read_snapshot
from evals.live.models import LiveModels
from evals.scoring.baseline import save_baseline, saved_trials
from evals.scoring.judge import judge
from evals.scoring.scores import CaseResult, Results, Trial
from evals.scripted import ScriptedEndpoint
from nodes.model.detection.tool_calling import ToolCallingChoice
from provider.errors import ProviderError
from state.config.settings import Settings
from state.model import ModelSettings
from state.progress import progress_listener

MOST_OUTAGES = 3
# Replayed first, or the time of the first live trial would include importing the stack.
WARM_UP = Case(
    path=Path("warm-up.yaml"),
    desk="warm-up",
    settings={"desks": {"warm-up": {}}},
    steps=[Step(say="Hello.")],
    replies=[RecordedReply(says="Hello.")],
    expect=Expect(answer=[["Hello"]]),
)


@dataclass(frozen=True)
class EvalOptions:
    """How an eval is run: live or replayed, how often, with which models and which checks."""

    live: bool = False
    repeat: int = 1  # Of each case that a live model runs. Any other comes out the same every time.
    drift: bool = True
    judge: bool = False
    judge_model: str | None = None
    models: LiveModels | None = None  # By default, the config's.
    system: Callable[[Case], SimulatedSystem] | None = None
    resume: Path | None = None  # Its trials are not run again, and each new one is saved there.


def run_cases(cases: Sequence[Case], settings: Settings, options: EvalOptions) -> Results:
    models = options.models or LiveModels(settings)
    played = [case for case in cases if options.live and case.needs_model]
    agents = sorted({models.agent(case.desk).model for case in played})
    customers = sorted({models.customer(case.desk).model for case in played if case.customer})
    judging = replace(models, agent_name=options.judge_model)
    judges = {case.desk: judging.agent(case.desk) for case in cases if options.judge and case.layer != "tool"}
    trials = saved_trials(options.resume, [case.name for case in cases], agents, customers) if options.resume else {}
    outages, stopped = 0, None

    def results() -> Results:
        each = [_result(case, trials[case.name], options.live) for case in cases if case.name in trials]
        details = {"customer_models": customers, "stopped": stopped}
        return Results.of(each, agents, options.live).model_copy(update=details)

    with ScriptedEndpoint() as endpoint:
        if played:
            run_case(WARM_UP, settings, endpoint)
            _choose_tool_calling(models.agent(desk) for desk in {case.desk for case in played})
        for done, case in enumerate(cases):
            progress_listener().progress(case.name, done, len(cases))
            live, own = options.live and case.needs_model, trials.setdefault(case.name, [])
            tries = options.repeat if live else 0 if case.layer == "live" else 1
            while len(own) < tries and not stopped:
                started, system = datetime.now(UTC), options.system(case) if options.system else None
                case_run = run_case(case, settings, endpoint, models if live else None, system)
                own.append(_trial(case, case_run, started, drift=options.drift and not live))
                if case_run.error and case_run.error.source == "endpoint":
                    if (outages := outages + 1) == MOST_OUTAGES:
                        stopped = f"The eval stopped, since the endpoint keeps failing: {case_run.error.message}"
                elif live:
                    outages = 0
                if case.desk in judges and case.layer != "tool" and case_run.report and not case_run.error:
                    _mark(own[-1], case, case_run, judges[case.desk])
                if options.resume:
                    save_baseline(options.resume, results())
            if stopped:
                break
    return results()


def _choose_tool_calling(agents: Iterable[ModelSettings]) -> None:
    """A small model is tested once a process, which would otherwise count as the first trial's time."""
    with TemporaryDirectory(prefix="deskhand-eval-") as home:
        for model in agents:
            with suppress(ProviderError):  # The trials report it.
                ToolCallingChoice(Path(home), model).before_first_call(None)


def _result(case: Case, trials: list[Trial], live: bool) -> CaseResult:
    layer = "live" if live and case.needs_model else case.layer
    return CaseResult(name=case.name, layer=layer, desk=case.desk, origin=case.origin, trials=trials)


def _trial(case: Case, case_run: CaseRun, started: datetime, drift: bool) -> Trial:
    recorded = read_snapshot(case) if drift and case_run.transcript else None
    drifted = first_drift(recorded, case_run.transcript) if recorded is not None else None
    return Trial(
        passed=not (case_run.problems or drifted),
        completed=not (case_run.unmet or case_run.error),
        error=case_run.error,
        tool_accuracy=fmean(case_run.accuracies) if case_run.accuracies else None,
        steps=case_run.steps,
        tokens=case_run.tokens,
        seconds=round(case_run.seconds, 2),
        problems=[] if case_run.error else case_run.problems,
        warnings=case_run.warnings,
        drift=drifted,
        calls=case_run.calls,
        answer=case_run.report.answer if case_run.report else "",
        conversation=case_run.conversation,
        started=started,
        ended=datetime.now(UTC),
    )


def _mark(trial: Trial, case: Case, case_run: CaseRun, model: ModelSettings) -> None:
    try:
        trial.judge = judge(case, case_run, model)
    except ProviderError as error:
        trial.judge_error = str(error)
