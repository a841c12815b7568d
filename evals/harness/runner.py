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
from evals.live.resume import digest_of, saved_trials
from evals.scoring.baseline import save_baseline
from evals.scoring.judge import judge
from evals.scoring.scores import INTERRUPTED, CaseResult, Results, Trial
from evals.scripted import ScriptedEndpoint
from nodes.model.detection.tool_calling import ToolCallingChoice
from provider.errors import ProviderError
from state.config.settings import Settings
from state.i18n import msg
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
    """After Ctrl-C, it returns the trials that had ended."""
    evaluation = _Evaluation(cases, settings, options)
    try:
        evaluation.run()
    except KeyboardInterrupt:
        evaluation.stopped = INTERRUPTED
    return evaluation.results()


class _Evaluation:
    def __init__(self, cases: Sequence[Case], settings: Settings, options: EvalOptions) -> None:
        self._cases, self._settings, self._options = cases, settings, options
        self._models = models = options.models or LiveModels(settings)
        self._played = played = [case for case in cases if self._is_live(case)]
        self._agents = sorted({models.agent(case.desk).model for case in played})
        self._customers = sorted({models.customer(case.desk).model for case in played if case.customer})
        judging = replace(models, agent_name=options.judge_model)
        self._judges = {case.desk: judging.agent(case.desk) for case in cases if options.judge and case.layer != "tool"}
        self._digests = {case.name: digest_of(case, settings) if options.live else None for case in cases}
        self._trials: dict[str, list[Trial]] = {case.name: [] for case in cases}
        if options.resume:
            self._trials |= saved_trials(options.resume, self._digests, self._agents, self._customers)
        self._outages = 0
        self.stopped: str | None = None

    def run(self) -> None:
        with ScriptedEndpoint() as endpoint:
            if self._played:
                run_case(WARM_UP, self._settings, endpoint)
                _choose_tool_calling(self._models.agent(desk) for desk in {case.desk for case in self._played})
            for done, case in enumerate(self._cases):
                progress_listener().progress(case.name, done, len(self._cases))
                while len(self._trials[case.name]) < self._tries(case):
                    self._try(case, endpoint)
                    if self.stopped:
                        return

    def results(self) -> Results:
        cases = [self._result(case) for case in self._cases if self._trials[case.name] or not self._tries(case)]
        details = {"customer_models": self._customers, "stopped": self.stopped}
        return Results.of(cases, self._agents, self._options.live).model_copy(update=details)

    def _is_live(self, case: Case) -> bool:
        return self._options.live and case.needs_model

    def _tries(self, case: Case) -> int:
        return self._options.repeat if self._is_live(case) else 0 if case.layer == "live" else 1

    def _try(self, case: Case, endpoint: ScriptedEndpoint) -> None:
        options, live, started = self._options, self._is_live(case), datetime.now(UTC)
        system = options.system(case) if options.system else None
        case_run = run_case(case, self._settings, endpoint, self._models if live else None, system)
        trial = _trial(case, case_run, started, drift=options.drift and not live)
        self._trials[case.name].append(trial)
        if case_run.error and case_run.error.source == "endpoint":
            self._outages += 1
            if self._outages == MOST_OUTAGES:
                self.stopped = msg(
                    "The eval stopped, since the endpoint keeps failing: {message}", message=case_run.error.message
                )
        elif live:
            self._outages = 0
        try:
            if case.desk in self._judges and case.layer != "tool" and case_run.report and not case_run.error:
                _mark(trial, case, case_run, self._judges[case.desk])
        finally:
            if options.resume:
                save_baseline(options.resume, self.results())

    def _result(self, case: Case) -> CaseResult:
        return CaseResult(
            name=case.name,
            layer="live" if self._is_live(case) else case.layer,
            desk=case.desk,
            origin=case.origin,
            digest=self._digests[case.name],
            trials=self._trials[case.name],
        )


def _choose_tool_calling(agents: Iterable[ModelSettings]) -> None:
    """A small model is tested once a process, which would otherwise count as the first trial's time."""
    with TemporaryDirectory(prefix="deskhand-eval-") as home:
        for model in agents:
            with suppress(ProviderError):  # The trials report it.
                ToolCallingChoice(Path(home), model).before_first_call(None)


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
