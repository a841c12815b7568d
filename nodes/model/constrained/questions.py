"""How the parts of a constrained turn put a question to the model, and read its reply."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from provider.messages import Json, Message, Reply
from state.model import ModelSettings
from state.runs import Run
from state.text.clip import clip
from state.text.prompts import read_prompt

GOAL_REPEATED = 400  # Characters.
LONGEST_STEP = 2000  # Tokens. A model that is held to a schema can write white space for ever.
_PADDING = ("\n\n\t",)  # What a grammar lets it write after its JSON.
_PROMPT_ECHOES = ("\n[Deskhand", '\nThe user: "', '\nThe request: "', "\nTranslation:")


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
    """Each question repeats the goal, since a small model attends to the last few lines.

    A goal that a model wrote is not repeated: forgetting would take the copy for Deskhand's own words.
    """
    goal = "(as given above)" if run.goal_source == "model" else clip(run.goal, GOAL_REPEATED)
    return Message(role="user", content=prompt(name, goal=goal, **values))


def sampling_for(model: ModelSettings, schema: Json | None) -> ModelSettings:
    """A decision takes the likeliest tokens. An answer stops where the model would go on to imitate its prompt."""
    if schema:
        return model.model_copy(update={"temperature": model.temperature and 0, "stop": _PADDING})
    return model.model_copy(update={"stop": model.stop or _PROMPT_ECHOES})


def fields_of(reply: Reply) -> Json:
    """Empty unless the reply is one whole JSON object. Not every endpoint enforces a schema."""
    try:
        value = json.loads(reply.message.content.strip().removeprefix("```json").strip("`"))
    except ValueError:
        return {}
    return value if isinstance(value, dict) and not reply.problem else {}
