"""Reads a model's replies from the ledger, and replays them through an endpoint on loopback."""

import json
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

from evals.harness.case import CaseCall, RecordedReply
from evals.harness.thread import ThreadRecord
from evals.scripted import ScriptedEndpoint, Turn, calls, fails, raw, says
from nodes.model.call_model import DELIBERATION
from provider.messages import Json, Reply
from state.i18n import msg
from state.model import ModelSettings
from state.runs import Event
from tools.execution.model_trace import CLAIMS


def replies_in(thread: ThreadRecord) -> list[dict[str, Any]]:
    several = len({run.desk for run in thread.runs}) > 1
    said = [
        reply.model_dump(exclude_defaults=True) | ({"desk": thread.run_of(event).desk} if several else {})
        for event in thread.model_calls
        if event.data.get("purpose") != DELIBERATION  # A replay makes the calls natively.
        and (event.data.get("purpose") != CLAIMS or event.data.get("failed") or _answers_the_check(_said(event)))
        for reply in _tries(event)
    ]
    return list(thread.portable(said))


def is_judgement(event: Event) -> bool:
    """A tool asked for it, and not the planner."""
    return not event.data.get("failed") and "message" not in json.loads(event.text)


def _tries(event: Event) -> list[RecordedReply]:
    """JSON that was of no use is not kept, but it was asked for several times, and the endpoint did not fail."""
    if event.data.get("unusable"):
        return [RecordedReply(says="No JSON.")] * int(event.data["usage"]["calls"])
    return [_said(event)]


def _said(event: Event) -> RecordedReply:
    if event.data.get("failed"):
        return RecordedReply(fails=event.text)
    if is_judgement(event):
        return RecordedReply(says=event.text)
    reply = Reply.model_validate_json(event.text)
    if reply.problem:
        return RecordedReply(raw={key: reply.raw[key] for key in ("message", "finish_reason")})
    made = [CaseCall(tool=call.name, args=call.arguments) for call in reply.message.calls]
    return RecordedReply(says=reply.message.content, calls=made)


def _is_claims_check(request: Json) -> bool:
    schema = request.get("response_format", {}).get("json_schema", {}).get("schema", {})
    return "1" in schema.get("properties", {})


def _answers_the_check(reply: RecordedReply | None) -> bool:
    return reply is not None and '"1"' in reply.says


class Playback:
    """Serves a case's recorded replies.

    The real provider is kept, so a replay also covers how a request is built and a reply is read.
    """

    def __init__(
        self, endpoint: ScriptedEndpoint, replies: Sequence[RecordedReply], filled: Callable[[Any], Any]
    ) -> None:
        self.left = list(replies)
        self._endpoint, self._filled = endpoint, filled
        self._lock = Lock()
        self._missing = 0
        self.afterwards: RecordedReply | None = None
        endpoint.always(self._next)

    def settings(self, desk: str, **changes: Any) -> ModelSettings:
        """The model is named after the desk, which is how a request tells whose it is."""
        return self._endpoint.settings(model=desk, max_retries=0, **changes)

    def problems(self) -> list[str]:
        found = list(self._endpoint.objections)
        for kept in (self._endpoint.objections, self._endpoint.requests, self._endpoint.request_headers):
            kept.clear()
        if self._missing:
            found.append(msg("The model was asked more often than the case has replies."))
        if self.left:
            found.append(msg("{count} of the case's replies were not asked for.", count=len(self.left)))
        return found

    def _next(self, request: Json) -> Turn:
        with self._lock:
            said = next((each for each in self.left if each.desk in (None, request["model"])), None)
            if _is_claims_check(request) and not (_answers_the_check(said) or (said and said.fails)):
                return says("{}")  # The claims are then judged by code alone.
            if said:
                self.left.remove(said)
            elif not (said := self.afterwards):
                self._missing += 1
                return fails(400, "The case has no reply left.")
        if said.fails:
            return fails(400, said.fails)
        if said.raw:
            return raw(said.raw.get("message", {}), said.raw.get("finish_reason", "stop"))
        made = (calls(call.tool, **self._filled(call.args)) for call in said.calls)
        return sum(made, says(self._filled(said.says)))
