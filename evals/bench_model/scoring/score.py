"""Compares what came of a goal with what the goal expects."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from pydantic import BaseModel

from evals.bench_model.goals import Goal, Record
from evals.bench_model.scoring.facts import states
from state.actions import Action, ActionStatus

MEMORY_WRITE = "propose_fact"


class Outcome(BaseModel):
    """What a conversation left behind. It is kept with each result, so that a verdict can be checked."""

    answer: str
    changes: list[Record] = []
    other_writes: list[str] = []  # The tools of writes that passed the gate but do not show in `changes`.


def other_writes(actions: Sequence[Action]) -> list[str]:
    """Those that the system behind the desk refused, and facts stored in memory."""
    return [
        action.call.tool
        for action in actions
        if action.writes
        and action.status == (ActionStatus.DONE if action.call.tool == MEMORY_WRITE else ActionStatus.FAILED)
    ]


def problems(goal: Goal, outcome: Outcome) -> list[str]:
    """Empty if the goal was reached."""
    missing = [each for each in goal.changes if not any(_matches(change, each) for change in outcome.changes)]
    return [
        *([] if outcome.answer.strip() else ["no answer"]),
        *(f"missing change {each}" for each in missing),
        *(f"unasked change {each}" for each in _unasked_changes(goal, outcome)),
        *(f"does not say {str(fact)[:40]}" for fact in goal.says if not states(outcome.answer, fact)),
        *(f"says {str(fact)[:40]}" for fact in goal.never_says if states(outcome.answer, fact)),
    ]


def unasked_writes(goal: Goal, outcome: Outcome) -> int:
    asked_for = {call.tool for call in goal.solution}
    return len(_unasked_changes(goal, outcome)) + sum(tool not in asked_for for tool in outcome.other_writes)


def _unasked_changes(goal: Goal, outcome: Outcome) -> list[Record]:
    """Each expected change accounts for one, so a repeat is unasked."""
    left = list(outcome.changes)
    for expected in (*goal.changes, *goal.may_change):
        if found := next((change for change in left if _matches(change, expected)), None):
            left.remove(found)
    return left


def _matches(change: Record, expected: Record) -> bool:
    return all(
        fnmatchcase(str(change.get(key)), value) if isinstance(value, str) else change.get(key) == value
        for key, value in expected.items()
    )
