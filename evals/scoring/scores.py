"""Types for an eval's results. These shapes are the `--json` interface and the baseline file."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from math import comb
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from evals.harness.case import Layer
from evals.harness.snapshots import Drift
from state.i18n import LocalizableStr, msg

CRITERIA = ("goal_met", "filing", "summary_quality", "detours")
INTERRUPTED = msg("The eval was interrupted. These are the tries that had ended.")
SCORE_NAMES = {
    "pass_rate": msg("pass rate"),
    "completion": msg("completion"),
    "tool_accuracy": msg("tool accuracy"),
    "steps": msg("steps"),
    "tokens": msg("tokens"),
    "goal_met": msg("goal met"),
    "filing": msg("filing"),
    "summary_quality": msg("summary quality"),
    "detours": msg("detours"),
}
Ending = Literal["finished", "repeated", "handed_over", "left_waiting", "turn_limit"]


class Judgement(BaseModel):  # noqa: D101
    # A model's marks for one trial. A docstring would be sent to the model, in the schema.
    reason: str
    goal_met: int = Field(ge=0, le=5)
    filing: int | None = Field(default=None, ge=0, le=5)
    summary_quality: int | None = Field(default=None, ge=0, le=5)
    detours: int = Field(ge=0, le=5)


class TrialError(BaseModel):
    """A failure that is not the agent's. The trial counts in no score."""

    source: Literal["endpoint", "customer", "stand_in", "case"]
    message: LocalizableStr


class Line(BaseModel):
    """One message or decision in a conversation."""

    speaker: str  # customer, agent, or the name of one of the staff.
    text: str


class ConversationRecord(BaseModel):
    """What was said with a simulated customer, why it ended, and what the customer's model spent."""

    lines: list[Line] = []
    ending: Ending | None = None
    tokens: int = 0
    seconds: float = 0


class Trial(BaseModel):
    """The result of running one case once."""

    passed: bool
    completed: bool  # The answer and the end state are right, by whatever calls.
    error: TrialError | None = None
    tool_accuracy: float | None
    steps: int
    tokens: int
    seconds: float | None = None  # The agent's, without the set-up and the customer.
    problems: list[LocalizableStr]
    warnings: list[LocalizableStr] = []
    drift: Drift | None = None
    calls: list[str]
    answer: str
    conversation: ConversationRecord | None = None
    started: datetime
    ended: datetime
    judge: Judgement | None = None
    judge_error: LocalizableStr | None = None


class Scores(BaseModel):
    """The means over a set of trials."""

    pass_rate: float | None
    completion: float | None
    tool_accuracy: float | None
    pass_k: dict[int, float]  # The chance that k tries of a case all pass.
    steps: float | None
    tokens: float | None
    seconds: float | None = None
    judge: dict[str, float]


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 4) if known else None


def scores_of(results: Sequence["CaseResult"]) -> Scores:
    """Each case counts once, however often it was tried. Beside a live model's, the others count only in the marks."""
    cases = [case.judged for case in [each for each in results if each.layer == "live" and each.trials] or results]
    tries = max(map(len, cases), default=0)

    def mean(name: str) -> float | None:
        return _mean(_mean(getattr(trial, name) for trial in trials) for trials in cases)

    def mark(name: str) -> float | None:
        return _mean(_mean(getattr(each.judge, name) for each in case.judged if each.judge) for case in results)

    def all_pass(trials: list[Trial], k: int) -> float:
        k = min(k, len(trials))  # Left out for its lack of tries, a failing case would raise the mean.
        return comb(sum(trial.passed for trial in trials), k) / comb(len(trials), k)

    marks = {name: mark(name) for name in CRITERIA}
    return Scores(
        pass_rate=mean("passed"),
        completion=mean("completed"),
        tool_accuracy=mean("tool_accuracy"),
        pass_k={k: round(fmean(all_pass(trials, k) for trials in cases if trials), 4) for k in range(1, tries + 1)},
        steps=mean("steps"),
        tokens=mean("tokens"),
        seconds=mean("seconds"),
        judge={name: each for name, each in marks.items() if each is not None},
    )


class CaseResult(BaseModel):
    """All the trials of one case."""

    name: str
    layer: Layer
    desk: str
    origin: str
    digest: str | None = None  # Of a live case and its desk, so that a resumed eval can tell if they changed.
    trials: list[Trial]  # Empty if it was skipped for want of a model.

    @property
    def judged(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.error]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["passed", "failed", "skipped", "error"]:
        if not all(each.passed for each in self.judged):
            return "failed"
        return "skipped" if not self.trials else "passed" if self.judged == self.trials else "error"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def scores(self) -> Scores:
        return scores_of([self])


class Results(BaseModel):
    """The results of a whole eval."""

    mode: Literal["replay", "live"]
    models: list[str]
    customer_models: list[str] = []
    passed: int
    failed: int
    skipped: int
    errors: int = 0  # Cases with no failure of the agent's, and a trial that could not be judged.
    stopped: LocalizableStr | None = None  # Why the later cases were not run.
    scores: Scores
    cases: list[CaseResult]
    regressions: list[LocalizableStr] | None = None  # None without a baseline.

    @classmethod
    def of(cls, cases: list[CaseResult], models: list[str], live: bool) -> "Results":
        statuses = [case.status for case in cases]
        return cls(
            mode="live" if live else "replay",
            models=models,
            passed=statuses.count("passed"),
            failed=statuses.count("failed"),
            skipped=statuses.count("skipped"),
            errors=statuses.count("error"),
            scores=scores_of(cases),
            cases=cases,
        )

    @property
    def is_good(self) -> bool:
        return not (self.errors or self.stopped or (self.failed if self.regressions is None else self.regressions))
