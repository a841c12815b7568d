"""Ask a model for its next turn, or for a judgement as JSON."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from provider.callbacks import Callbacks
from provider.endpoint import Endpoint, RequestRefused
from provider.errors import ProviderError, UnusableReply
from provider.failures import silent_truncation
from provider.messages import Json, Message, Reply, ToolSpec, compact_json, estimate_tokens
from provider.model_info import model_info
from provider.quirks import quirks_of, save_quirks
from provider.replies.parse_reply import parse_reply
from provider.replies.repair_calls import repaired_json
from provider.replies.stream_filter import StreamFilter
from provider.replies.text_tool_calls import THINK_END, THINK_START, split_reasoning
from provider.request import build_request, prompt, with_instruction
from state.config.secrets import redact
from state.model import ModelSettings, Usage
from state.text.plain_json import map_strings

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
        `max_tokens` can only lower the user's own limit.
        """
        if max_tokens and max_tokens < (self.settings.max_tokens or max_tokens + 1):
            return Chat(self.settings.model_copy(update={"max_tokens": max_tokens})).complete(
                messages, tools, on_text=on_text, deadline=deadline, quiet=quiet, message_id=message_id, schema=schema
            )
        watchers = Callbacks(self.settings.model, messages, tools, quiet, message_id)
        listeners = [listen for listen in (on_text, watchers.text if watchers.want_text else None) if listen]

        def show(piece: str) -> None:
            for listen in listeners:
                listen(piece)

        live, endpoint = StreamFilter(show), Endpoint(self.settings, deadline)
        try:
            raw = endpoint.with_retries(
                lambda: self._exchange(endpoint, messages, tools, live, bool(listeners), schema)
            )
            reply = self._read(raw, messages, tools, as_text=schema is not None)
            if not reply.problem:
                live.finish(reply.message.content)
        except BaseException as error:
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
                        return schema.model_validate_json(_json_in(reply.message.content)), usage
                except ValueError as error:
                    problem = f"That does not fit the schema ({_faults(error)}). Send the corrected JSON only."
                turns += [reply.message, Message(role="user", content=problem or "")]
            raise UnusableReply(f"{self.settings.model} gave no usable JSON in {_JSON_TRIES} tries. Last: {problem}")
        except ProviderError as error:
            error.usage += usage
            raise

    def _exchange(
        self,
        endpoint: Endpoint,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        live: StreamFilter,
        stream: bool,
        schema: Json | None,
    ) -> Json:
        """Send the request, reshaping it for as long as each refusal teaches something new."""
        tried = [quirks_of(self.settings)]
        while True:
            quirks = tried[-1]
            request = build_request(self.settings, quirks, messages, tools, stream, schema)
            live.begin(quirks.thinks_first)
            try:
                raw = endpoint.send(request, live.add if stream else lambda *_: None)
            except RequestRefused as refusal:
                if (adapted := quirks.after_refusal(refusal.complaint, request, schema)) in tried:
                    raise
                tried.append(adapted)
                continue
            content = raw["message"].get("content", "")
            if THINK_END.search(content) and not THINK_START.match(content) and split_reasoning(content)[0]:
                quirks = replace(quirks, thinks_first=True)
            if quirks != tried[0]:
                save_quirks(self.settings, quirks)
            return raw

    def _read(self, raw: Json, messages: Sequence[Message], tools: Sequence[ToolSpec], as_text: bool) -> Reply:
        reply = parse_reply(raw, tools, self.settings, as_text)
        reply.raw = map_strings(lambda text: redact(text, self.settings.api_key).encode(errors="replace").decode(), raw)
        counted = raw["usage"]
        cached = (counted.get("prompt_tokens_details") or {}).get("cached_tokens")
        reply.usage = Usage(
            input_tokens=counted.get("prompt_tokens") or estimate_tokens(messages, tools),
            output_tokens=_output_tokens(counted) or estimate_tokens(compact_json(raw["message"])),
            cached_tokens=cached or counted.get("prompt_cache_hit_tokens") or 0,
            calls=1,
        )
        if overflow := silent_truncation(raw, messages, tools):
            overflow.usage = reply.usage
            raise overflow
        return reply


def _output_tokens(counted: Json) -> int:
    """Gemini bills thinking as output but counts it only in the total."""
    total, sent = counted.get("total_tokens") or 0, counted.get("prompt_tokens")
    return max(counted.get("completion_tokens") or 0, total - sent if sent else 0)


def _json_in(text: str) -> str:
    found = _FENCED.search(text) or re.search(r"([{\[].*[}\]])", text, re.DOTALL)
    if not found:
        raise ValueError("there is no JSON in it")
    # What follows may be the start of a further item that was cut off.
    return compact_json(repaired_json(found[1] + ("," if text[found.end() :].lstrip().startswith(",") else "")))


def _faults(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(f"{'.'.join(map(str, fault['loc'])) or 'value'}: {fault['msg']}" for fault in error.errors()[:5])
