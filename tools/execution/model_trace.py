"""Puts a call of the model in a run's trace and usage, whether a planner made it or a tool."""

import time
from dataclasses import dataclass, field

from ledger.ledger import Ledger
from provider.errors import ProviderError, UnusableReply
from state.model import Usage
from state.runs import Event, Run

CLAIMS = "claims"  # The purpose of the question that checks an answer.
REUSED = "answers"  # The name of the event that lists the answers which a run took from the cache.
STREAMED_AS = "message_id"


@dataclass(frozen=True)
class ModelCall:
    """One call of the model, to be recorded in the trace.

    Make it just before the call. `prompt` and `tools` name stored texts.
    """

    ledger: Ledger
    run: Run
    step: int
    model: str
    prompt: list[str]
    tools: str
    began: float = field(default_factory=time.time)

    def record(self, usage: Usage, text: str, **details: object) -> None:
        data = {"prompt": self.prompt, "tools": self.tools, "usage": usage.model_dump(), **details}
        run, ms = self.run, (time.time() - self.began) * 1000
        place = {"run": run.id, "step": self.step, "user": run.user, "at": self.began, "ms": ms}
        with self.ledger.transaction():
            self.ledger.events.add(Event(kind="model", name=self.model, data=data, text=text, **place))
            self.ledger.runs.add_usage(run, usage)

    def record_failure(self, error: ProviderError, **details: object) -> None:
        details |= {"unusable": True} if isinstance(error, UnusableReply) else {}
        self.record(error.usage, str(error), failed=True, **details)


def streamed_id(ledger: Ledger, run: Run) -> str | None:
    """The id under which the model's last reply was streamed, if it was. One question about it may have followed."""
    replies = (each.data for each in ledger.events.latest(run.id, "model", 2) if each.data.get("purpose") != CLAIMS)
    return next(replies, {}).get(STREAMED_AS)
