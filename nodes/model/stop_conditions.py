"""Tells when a run must stop: a budget is spent, or the model is in a loop."""

from collections.abc import Sequence
from itertools import takewhile

from ledger.ledger import Ledger
from ledger.tables.turns import Turn
from state.config.settings import Settings
from state.i18n import msg
from state.runs import Run

MALFORMED = "malformed"
UNVERIFIED = "unverified"
UNCHANGED = "unchanged"
PROMISED = "promised"
WAITED = "waited"
READ = "read:"  # How the mark of a read begins.
MOST_RETRIES = 2
LOOKBACK = 6
NUDGE = "You made this call before and got the same result. Use it or try something else, or the run will stop."
CAUSES = {
    "max_steps": msg("it has used all its steps"),
    "token_budget": msg("it has used its token budget"),
    "time_budget": msg("it has used its time budget"),
    "loop": msg("the same calls keep giving the same results"),
    MALFORMED: msg("the model's replies were ill-formed three times in a row"),
}


def why_stopped(reason: str) -> str:
    return msg("The run stopped because {cause}.", cause=CAUSES[reason])


def recent_marks(own: Sequence[Turn]) -> list[list[str]]:
    """Without the reads from before a wait: to make one of those again is to poll, not to loop."""
    turns = [turn.marks for turn in own if turn.kind == "calls" and turn.shape != "pending"][-LOOKBACK:]
    waits = [(turn, at) for turn, marks in enumerate(turns) for at, mark in enumerate(marks) if mark == WAITED]
    last_wait = max(waits, default=(-1, 0))
    return [
        [mark for at, mark in enumerate(marks) if (turn, at) > last_wait or not mark.startswith((READ, WAITED))]
        for turn, marks in enumerate(turns)
    ]


def is_looping(own: Sequence[Turn]) -> bool:
    """A third time with nothing new, or A-B-A-B."""
    *earlier, last = [set(marks) - {MALFORMED} for marks in recent_marks(own)] or [set()]
    third_time = bool(last) and all(sum(mark in marks for marks in earlier) >= 2 for mark in last)
    return third_time or (len(earlier) >= 3 and last == earlier[-2] != earlier[-1] == earlier[-3])


def is_out_of_retries(own: Sequence[Turn]) -> bool:
    return len(list(takewhile(lambda turn: MALFORMED in turn.marks, reversed(own)))) > MOST_RETRIES


def seconds_left(ledger: Ledger, run: Run, settings: Settings) -> float | None:
    """Time spent waiting for a person does not count."""
    limits = ((each, settings.desk(each.desk).time_budget) for each in ledger.runs.lineage(run))
    left = (limit - ledger.events.seconds_worked(*_runs_on_budget(ledger, each)) for each, limit in limits if limit)
    return min(left, default=None)


def spent_budget(ledger: Ledger, run: Run, settings: Settings, next_prompt_tokens: int) -> str | None:
    """A sub-agent spends its own budget and its callers'."""
    for each in ledger.runs.lineage(run):
        desk = settings.desk(each.desk)
        may_be_spent = desk.team or each.step >= desk.max_steps
        if may_be_spent and ledger.turns.count_calls(*_runs_on_budget(ledger, each)) >= desk.max_steps:
            return "max_steps"
        if desk.token_budget and each.usage.total_tokens + next_prompt_tokens >= desk.token_budget:
            return "token_budget"
    if (left := seconds_left(ledger, run, settings)) is not None and left <= 0:
        return "time_budget"
    return None


def _runs_on_budget(ledger: Ledger, run: Run) -> list[str]:
    return [each.id for each in ledger.runs.family(run)]
