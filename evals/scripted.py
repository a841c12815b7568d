"""An OpenAI-compatible endpoint on loopback that gives scripted replies, for tests and evals.

with ScriptedEndpoint() as model:
    model.script(calls("calculator", expression="6 * 7"), fails(429), says("42"))
    ...  # point the product at model.url
"""

import json
import threading
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from evals.fakes.chat_wire import chunks_of, completion_of, fault_in
from evals.fakes.server import ApiHandler, LoopbackApi
from provider.messages import Json
from state.model import ModelSettings

MODEL = "scripted"


@dataclass(frozen=True)
class Turn:
    """One HTTP response. `a + b` makes one reply of two, such as parallel calls."""

    message: Json = field(default_factory=dict)
    finish_reason: str | None = "stop"
    usage: Json | None = None  # None counts four bytes a token; {} reports none.
    chunks: list[Json] | None = None  # Exact events, in place of the ones made from the message.
    status: int = 200
    body: object = None  # An exact body, in place of a completion.
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0
    dropped: bool = False  # The connection closes half-way through the body.

    def __add__(self, other: "Turn") -> "Turn":
        both = [*self.message.get("tool_calls", []), *other.message.get("tool_calls", [])]
        content = (self.message.get("content") or "") + (other.message.get("content") or "")
        return replace(other, message={**self.message, **other.message, "content": content or None, "tool_calls": both})


Step = Turn | Callable[[Json], Turn]


def raw(message: Json, finish_reason: str | None = "stop", **options: Any) -> Turn:
    return Turn({"role": "assistant", **message}, finish_reason, **options)


def says(text: str, **options: Any) -> Turn:
    return raw({"content": text}, **options)


def calls(tool: str, /, **arguments: object) -> Turn:
    function = {"name": tool, "arguments": json.dumps(arguments, ensure_ascii=False)}
    call = {"id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": function}
    return raw({"content": None, "tool_calls": [call]}, "tool_calls")


def fails(status: int, message: str = "Scripted failure.", *, retry_after: object = None, **error: object) -> Turn:
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Turn(status=status, body={"error": {"message": message, **error}}, headers=headers)


class ScriptedEndpoint(LoopbackApi):
    """A fake chat endpoint that gives scripted replies.

    Leaving the `with` block fails if a reply was missing or unused, or a request was ill-formed.
    """

    def __init__(self, *, key: str | None = None, models: tuple[str, ...] = (MODEL,)) -> None:
        self.key, self.models = key, models
        self.pages: dict[str, object] = {}  # Bodies by path, for what a server tells about its model.
        self.pages_asked: list[str] = []
        self.requests: list[Json] = []
        self.request_headers: list[dict[str, str]] = []
        self.objections: list[str] = []
        self._steps: deque[Step] = deque()
        self._afterwards: Step | None = None
        self._lock = threading.Lock()
        self._closing = threading.Event()
        super().__init__(_Handler)

    def script(self, *steps: Step) -> None:
        self._steps.extend(steps)

    def always(self, step: Step) -> None:
        """Answer this way whenever the script has run out."""
        self._afterwards = step

    def settings(self, **changes: Any) -> ModelSettings:
        """Settings for this endpoint, with no waits between retries."""
        return ModelSettings(**{"model": MODEL, "base_url": self.url, "api_key": self.key, "retry_wait": 0, **changes})

    def __exit__(self, failure: object, *_: object) -> None:
        self._closing.set()
        super().__exit__(failure)
        if self._steps and not failure:
            self.objections.append(f"{len(self._steps)} scripted replies were not used, first {self._steps[0]}")
        if self.objections:
            raise AssertionError("\n".join(self.objections))

    def _answer(self, request: Json, headers: dict[str, str]) -> Turn:
        with self._lock:
            self.requests.append(request)
            self.request_headers.append(headers)
            if fault := fault_in(request):
                return self._object(f"Request {len(self.requests)} is ill-formed: {fault}")
            step = self._steps.popleft() if self._steps else self._afterwards
        if step is None:
            return self._object(f"No reply is scripted for request {len(self.requests)}: {request['messages'][-1]}")
        try:
            turn = step if isinstance(step, Turn) else step(request)
        except Exception as error:  # Raised on the server's thread, it would reach no test.
            return self._object(f"A scripted function raised {error!r}")
        self._closing.wait(turn.delay)
        return turn

    def _object(self, objection: str) -> Turn:
        self.objections.append(objection)
        return fails(400, "The scripted endpoint objects; it says why when it closes.")


class _Handler(ApiHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, endpoint: ScriptedEndpoint, *args: Any) -> None:
        self.endpoint = endpoint
        with suppress(ConnectionError):  # A client may hang up, as it does on a time-out.
            super().__init__(*args)

    def do_GET(self) -> None:
        listing = {"object": "list", "data": [{"id": name, "object": "model"} for name in self.endpoint.models]}
        self._send(self._page() or self._refusal("/v1/models") or Turn(body=listing), {})

    def do_POST(self) -> None:
        request = self.read_json()
        headers = {name.lower(): value for name, value in self.headers.items()}
        turn = self._page() or self._refusal("/v1/chat/completions") or self.endpoint._answer(request, headers)
        self._send(turn, request)

    def _page(self) -> Turn | None:
        path = self.path.partition("?")[0]
        if path not in self.endpoint.pages:
            return None
        self.endpoint.pages_asked.append(path)
        page = self.endpoint.pages[path]
        return page if isinstance(page, Turn) else Turn(body=page)

    def _refusal(self, path: str) -> Turn | None:
        if self.path != path:
            return Turn(status=404, body="404 page not found")
        if self.endpoint.key not in (None, self.offered_key):
            return fails(401, f"Incorrect API key provided: {self.offered_key}", code="invalid_api_key")
        return None

    def _send(self, turn: Turn, request: Json) -> None:
        usage = turn.usage
        if usage is None:
            sent, received = int(self.headers.get("Content-Length", 0)) // 4, len(json.dumps(turn.message)) // 4
            usage = {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
        if isinstance(turn.body, str):
            kind, text = "text/html", turn.body
        elif turn.body is None and request.get("stream"):
            wanted = usage if request.get("stream_options", {}).get("include_usage") else {}
            events = turn.chunks or chunks_of(turn.message, turn.finish_reason, wanted)
            kind = "text/event-stream"
            text = "".join(f"data: {line}\n\n" for line in [*map(json.dumps, events), "[DONE]"])
        else:
            body = completion_of(turn.message, turn.finish_reason, usage) if turn.body is None else turn.body
            kind, text = "application/json", json.dumps(body)
        data = text.encode()
        self.send_response(turn.status)
        for name, value in {"Content-Type": kind, "Content-Length": str(len(data)), **turn.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if turn.dropped else data)
        self.close_connection = turn.dropped
