"""Compares results with saved ones."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from evals.scoring.scores import CaseResult, Results, Trial
from state.atomic_write import atomic_write
from state.errors import UsageError

DEARER_BY = 0.2  # Steps and tokens may grow by this share.
MARKS_LOST = 1  # A judge's marks wander, so less than this is not counted.


def read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Make one with --save-baseline.") from error
    except (ValidationError, UnicodeError) as error:
        raise UsageError(f"{path} is not a baseline. Make one with --save-baseline.") from error


def read_baseline(path: Path, live: bool) -> Results:
    baseline = read_results(path)
    if (baseline.mode == "live") != live:
        raise UsageError(f"{path} is of a {baseline.mode} eval, so it cannot be compared with this one.")
    return baseline


def saved_trials(path: Path, names: list[str], agents: list[str], customers: list[str]) -> dict[str, list[Trial]]:
    """By case, those of an unfinished live eval that need not be run again."""
    if not path.exists():
        return {}
    saved = read_baseline(path, live=True)
    if not (set(saved.models) <= set(agents) and set(saved.customer_models) <= set(customers)):
        raise UsageError(
            f"{path} is of other models: {', '.join(saved.models + saved.customer_models)}. Name a new file."
        )
    for case in (case for case in saved.cases if case.name not in names):
        raise UsageError(f"{path} also holds {case.name}, which would be lost. Choose it too, or name a new file.")
    return {
        case.name: [each for each in case.trials if not each.error or each.error.source == "customer"]
        for case in saved.cases
    }


def save_baseline(path: Path, results: Results) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(results.model_dump_json(indent=1, exclude={"regressions"}).encode() + b"\n")
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error


def regressions(baseline: Results, results: Results) -> list[str]:
    """A case that failed before may go on failing, but must not get worse."""
    before = {case.name: case for case in baseline.cases if case.judged}
    return [f"{case.name}: {fall}" for case in results.cases for fall in _falls(before.get(case.name), case)]


def _falls(before: CaseResult | None, case: CaseResult) -> Iterator[str]:
    if before is None:
        yield from ["it is new, and fails."] * (case.status == "failed")
        return
    if not case.trials:
        yield "it ran before, and is now skipped."
        return
    if not case.judged:
        return
    was, now = before.scores, case.scores
    for name in ("pass_rate", "completion", "tool_accuracy"):
        old, new = getattr(was, name), getattr(now, name)
        if None not in (old, new) and new < old:
            yield f"{name.replace('_', ' ')} fell from {old:.2f} to {new:.2f}."
    if (now.pass_rate or 0) <= (was.pass_rate or 0):  # Getting it right may well cost more than failing did.
        for name in ("steps", "tokens"):
            old, new = getattr(was, name), getattr(now, name)
            if new > old * (1 + DEARER_BY):
                yield f"{name} rose from {old:g} to {new:g}."
    for name, mark in now.judge.items():
        if name in was.judge and mark <= was.judge[name] - MARKS_LOST:
            yield f"the judge's mark for {name.replace('_', ' ')} fell from {was.judge[name]:g} to {mark:g}."
