"""How the parts of a constrained turn put a question to the model, and read its reply."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from provider.messages import Json, Message, Reply
from state.runs import Run
from state.text.clip import clip
from state.text.prompts import read_prompt

GOAL_REPEATED = 400  # Characters.


class Ask(Protocol):
    """Sends the conversation and then `tail`, which is not kept. `read` may turn the reply into a call or an answer."""

    def __call__(
        self,
        tail: Sequence[Message],
        schema: Json | None = None,
        read: Callable[[Reply], Reply] | None = None,
        with_prefetch: bool = True,
    ) -> Reply: ...


def prompt(name: str, **values: str) -> str:
    return read_prompt(Path(__file__).with_name("prompts") / f"{name}.md", **values).strip()


def question(name: str, run: Run, **values: str) -> Message:
    """Each question repeats the goal, since a small model attends to the last few lines."""
    return Message(role="user", content=prompt(name, goal=clip(run.goal, GOAL_REPEATED), **values))


def fields_of(reply: Reply) -> Json:
    """Empty unless the reply is one whole JSON object. Not every endpoint enforces a schema."""
    try:
        value = json.loads(reply.message.content.strip().removeprefix("```json").strip("`"))
    except ValueError:
        return {}
    return value if isinstance(value, dict) and not reply.problem else {}
