"""Ask a model for its next turn, or for a judgement as JSON."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from provider.callbacks import Callbacks
from provider.errors import ProviderError, UnusableReply
from provider.exchange import Exchange
from provider.messages import Json, Message, Reply, ToolSpec, compact_json
from provider.model_info import forget_model_info, model_info
from provider.replies.repair_calls import repaired_json
from provider.replies.stream_filter import StreamFilter
from provider.request import prompt, with_instruction
from state.i18n import msg
from state.model import ModelSettings, Usage

Shape = TypeVar("Shape", bound=BaseModel)
_JSON_TRIES = 3
_FENCED = re.compile(r"^```\w*\s*([{\[].*[}\]])\s*```", re.DOTALL | re.MULTILINE)


class Chat:
    """A client for one chat model.

    Cheap to make and safe to share between threads. A `deadline` is on the time.monotonic() clock.
    """

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings

    def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        *,
        on_text: Callable[[str], None] | None = None,
        deadline: float | None = None,
        quiet: bool = False,
        message_id: str | None = None,
        schema: Json | None = None,
        max_tokens: int | None = None,
    ) -> Reply:
        """One turn. `quiet` keeps it out of LangGraph's `messages` stream, as for a summary.

        With a JSON `schema` the content comes back as text. Not every endpoint holds it to the schema, so check it.
        `max_tokens` can only lower the user's own limit, and is lifted for a model that spends it on reasoning.
        """
        watchers = Callbacks(self.settings, messages, tools, quiet, message_id)
        listeners = [listen for listen in (on_text, watchers.text if watchers.want_text else None) if listen]

        def show(piece: str) -> None:
            for listen in listeners:
                listen(piece)

        live = StreamFilter(show)
        exchange = Exchange(messages, tools, schema, live if listeners else None, deadline)
        try:
            reply = exchange.reply(self.settings, max_tokens)
            if not reply.problem:
                live.finish(reply.message.content)
        except BaseException as error:
            forget_model_info(self.settings)
            watchers.failed(error)
            raise
        watchers.finished(reply)
        return reply

    def ask_json(
        self,
        messages: Sequence[Message],
        schema: type[Shape],
        *,
        deadline: float | None = None,
        max_tokens: int | None = None,
    ) -> tuple[Shape, Usage]:
        """The schema goes in the prompt. A local server also enforces it; hosted ones each take their own subset."""
        shape = schema.model_json_schema()
        instruction = prompt("json_answer", schema=compact_json(shape))
        enforced = shape if model_info(self.settings).server else None
        turns, usage = with_instruction(messages, instruction), Usage()
        chat = Chat(self.settings.model_copy(update={"tool_calling": "native"}))  # JSON here is never an action.
        try:
            for _ in range(_JSON_TRIES):
                reply = chat.complete(turns, deadline=deadline, quiet=True, schema=enforced, max_tokens=max_tokens)
                usage += reply.usage
                try:
                    if not (problem := reply.problem):
                        return schema.model_validate_json(compact_json(json_in(reply.message.content))), usage
                except ValueError as error:
                    problem = f"That does not fit the schema ({_faults(error)}). Send the corrected JSON only."
                turns += [reply.message, Message(role="user", content=problem or "")]
            raise UnusableReply(
                msg(
                    "{model} gave no usable JSON in {count} tries. Last: {problem}",
                    model=self.settings.model,
                    count=_JSON_TRIES,
                    problem=problem,
                )
            )
        except ProviderError as error:
            error.usage += usage
            raise


def json_in(text: str) -> Any:
    """Raises ValueError if there is none, or it may be cut off."""
    found = _FENCED.search(text) or re.search(r"([{\[].*[}\]])", text, re.DOTALL)
    if not found:
        raise ValueError("there is no JSON in it")
    # What follows may be the start of a further item that was cut off.
    return repaired_json(found[1] + ("," if text[found.end() :].lstrip().startswith(",") else ""))


def _faults(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(f"{'.'.join(map(str, fault['loc'])) or 'value'}: {fault['msg']}" for fault in error.errors()[:5])
