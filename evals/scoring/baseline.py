"""Compares results with saved ones."""

import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from evals.scoring.scores import SCORE_NAMES, CaseResult, Results
from state.atomic_write import atomic_write
from state.errors import UsageError
from state.i18n import msg

DEARER_BY = 0.2  # Steps and tokens may grow by this share.
MARKS_LOST = 1  # A judge's marks wander, so less than this is not counted.


def read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(
            msg("Cannot read {path}: {cause}. Save results with --save.", path=path, cause=error.strerror)
        ) from error
    except (ValidationError, UnicodeError) as error:
        raise UsageError(msg("{path} is not a baseline. Save results with --save.", path=path)) from error


def read_baseline(path: Path, live: bool) -> Results:
    baseline = read_results(path)
    if (baseline.mode == "live") != live:
        raise UsageError(
            msg("{path} is of a {mode} eval, so it cannot be compared with this one.", path=path, mode=baseline.mode)
        )
    return baseline


def check_writable(path: Path) -> None:
    """Before an eval, whose results would otherwise be lost when it ends."""
    folder = next(each for each in path.absolute().parents if each.exists())
    if path.is_dir():
        raise UsageError(msg("Cannot write {path}: it is a folder.", path=path))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(
            msg("Cannot write {path}: {folder} is not a folder that you may write to.", path=path, folder=folder)
        )


def save_baseline(path: Path, results: Results) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(results.model_dump_json(indent=1, exclude={"regressions"}).encode() + b"\n")
    except OSError as error:
        raise UsageError(msg("Cannot write {path}: {cause}.", path=path, cause=error.strerror)) from error


def regressions(baseline: Results, results: Results) -> list[str]:
    """A case that failed before may go on failing, but must not get worse."""
    before = {case.name: case for case in baseline.cases if case.judged}
    return [f"{case.name}: " + fall for case in results.cases for fall in _falls(before.get(case.name), case)]


def _falls(before: CaseResult | None, case: CaseResult) -> Iterator[str]:
    if before is None:
        yield from [msg("it is new, and fails.")] * (case.status == "failed")
        return
    if not case.trials:
        yield msg("it ran before, and is now skipped.")
        return
    if not case.judged:
        return
    was, now = before.scores, case.scores
    for name in ("pass_rate", "completion", "tool_accuracy"):
        old, new = getattr(was, name), getattr(now, name)
        if None not in (old, new) and new < old:
            yield msg("{score} fell from {old:.2f} to {new:.2f}.", score=SCORE_NAMES[name], old=old, new=new)
    if (now.pass_rate or 0) <= (was.pass_rate or 0):  # Getting it right may well cost more than failing did.
        for name in ("steps", "tokens"):
            old, new = getattr(was, name), getattr(now, name)
            if new > old * (1 + DEARER_BY):
                yield msg("{score} rose from {old:g} to {new:g}.", score=SCORE_NAMES[name], old=old, new=new)
    for name, mark in now.judge.items():
        if name in was.judge and mark <= was.judge[name] - MARKS_LOST:
            score, old = SCORE_NAMES[name], was.judge[name]
            yield msg("the judge's mark for {score} fell from {old:g} to {new:g}.", score=score, old=old, new=mark)
