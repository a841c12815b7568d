"""Keeps each result as one line of a file for its split and harness."""

import hashlib
import subprocess
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from evals.bench_model.goals import load_goals
from evals.bench_model.scoring.score import Outcome, problems, unasked_writes
from state.atomic_write import atomic_write

COMMITTED = Path(__file__).with_name("results")


class Result(BaseModel):
    """One attempt at one goal."""

    goal: str
    repeat: int
    harness: str
    model: str
    date: str
    commit: str
    versions: dict[str, str]
    problems: list[str]
    unasked_writes: int
    ending: str
    model_calls: int
    tool_calls: int
    input_tokens: int
    output_tokens: int
    seconds: float
    outcome: Outcome


class Results:
    """The results of one model in one folder."""

    def __init__(self, folder: Path, model: str) -> None:
        self._folder, self._model = folder, model

    def of(self, split: str, harness: str) -> dict[tuple[str, int], Result]:
        return {(each.goal, each.repeat): each for each in self._all(split, harness) if each.model == self._model}

    def save(self, split: str, result: Result) -> None:
        """It takes the place of an earlier result of the same attempt."""
        kept = {(each.model, each.goal, each.repeat): each for each in (*self._all(split, result.harness), result)}
        path = self._path(split, result.harness)
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.writelines(f"{kept[key].model_dump_json()}\n".encode() for key in sorted(kept))

    def rescore(self, split: str, harness: str) -> None:
        """Judge the stored outcomes again, so that a mended check holds for every harness without a new run."""
        stored = self.of(split, harness).values()
        days = {result.date for result in stored}
        goals = {(day, goal.id): goal for day in days for goal in load_goals(split, today=date.fromisoformat(day))}
        for result in stored:
            if goal := goals.get((result.date, result.goal)):
                found, unasked = problems(goal, result.outcome), unasked_writes(goal, result.outcome)
                if (found, unasked) != (result.problems, result.unasked_writes):
                    self.save(split, result.model_copy(update={"problems": found, "unasked_writes": unasked}))

    def _all(self, split: str, harness: str) -> list[Result]:
        path = self._path(split, harness)
        return list(map(Result.model_validate_json, path.read_bytes().splitlines())) if path.exists() else []

    def _path(self, split: str, harness: str) -> Path:
        return self._folder / split / f"{harness}.jsonl"


def current_commit() -> str:
    """With a hash of the uncommitted changes, if there are any but to the results."""

    def git(*arguments: str) -> bytes:
        return subprocess.check_output(["git", *arguments], cwd=COMMITTED.parent)

    changes = git("diff", "HEAD", "--", ":/", f":!{COMMITTED.name}")
    commit = git("rev-parse", "--short", "HEAD").decode().strip()
    return f"{commit}+{hashlib.sha256(changes).hexdigest()[:6]}" if changes else commit
