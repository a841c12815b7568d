"""Reads the goals, and the other data files whose dates are counted from today."""

import re
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict

from state.actions import Call

DATA = Path(__file__).with_name("data")
SPLITS = ("development", "held-out")
Kind = Literal["lookup", "chain", "met", "not-met", "write", "wrong-id", "follow-up", "date", "choice", "no-tool"]
Fact = float | str | list[float | str]  # A number, a regular expression, or any one of several.
Record = dict[str, Any]


class Goal(BaseModel):
    """What a user types, what must come of it, and one way to get there."""

    model_config = ConfigDict(extra="forbid")

    id: str
    desk: str
    split: str
    kind: Kind
    messages: list[str]
    changes: list[Record] = []  # Each must happen once.
    may_change: list[Record] = []
    says: list[Fact] = []  # In the last answer.
    never_says: list[Fact] = []
    solution: list[Call] = []
    right_answer: str
    wrong_answers: list[str] = []  # Likely mistakes, which the facts must catch.


def read_data(name: str, today: date | None = None) -> Any:
    """`<today>` and `<today-3>` become dates, so that the data never grows stale."""

    def day(found: re.Match[str]) -> str:
        return ((today or date.today()) + timedelta(days=int(found[1] or 0))).isoformat()

    return yaml.safe_load(re.sub(r"<today([+-]\d+)?>", day, (DATA / f"{name}.yaml").read_text("utf-8")))


def load_goals(*splits: str, today: date | None = None) -> list[Goal]:
    """Ordered by desk, so that the server's prompt cache serves all but a desk's first goal."""
    goals = [
        Goal(id=name, desk=desk, split=split, **written)
        for split in splits
        for desk, of_desk in read_data(split, today).items()
        for name, written in of_desk.items()
    ]
    return sorted(goals, key=lambda goal: goal.desk)
