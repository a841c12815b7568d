"""Validates the request bodies that make a thread, label one or start a run on Aegra."""

from typing import Any, Literal, TypeVar
from uuid import UUID, uuid4

from aegra_api.models import RunCreate
from aegra_api.utils.assistants import resolve_assistant_id
from pydantic import BaseModel, ValidationError

from deskhand.server.graph import NO_STATE_WRITES
from deskhand.server.requests.validate_run import admit_run
from deskhand.server.service import GRAPH, service
from state.errors import NotAllowedError, NotFoundError, UsageError
from state.i18n import msg
from state.runs import Person
from state.text.validation_errors import explain

M = TypeVar("M", bound=BaseModel)
Json = dict[str, Any]


class _Labels(BaseModel):
    metadata: Json | None = None

    def own(self) -> Json:
        return {key: value for key, value in (self.metadata or {}).items() if key not in ("owner", "graph_id")}


class _Thread(_Labels):
    thread_id: UUID | None = None
    if_exists: Literal["raise", "do_nothing"] | None = None
    initial_state: Any = None
    ttl: Any = None


class _Config(BaseModel):
    tags: list[str] = []
    metadata: Json = {}
    configurable: Json = {}


class _Run(BaseModel):
    assistant_id: str
    input: Any = None
    command: Json | None = None
    config: _Config | None = None
    checkpoint: Json | None = None
    checkpoint_id: str | None = None
    webhook: Any = None
    multitask_strategy: Literal["enqueue", "reject", "interrupt", "rollback"] | None = None
    if_not_exists: Literal["create", "reject"] | None = None
    after_seconds: float | None = None
    stream_mode: str | list[str] | None = None
    stream_subgraphs: bool | None = None
    on_disconnect: Literal["cancel", "continue"] | None = None
    metadata: Json | None = None


def admitted_thread(person: Person, body: bytes) -> Json:
    asked = _read(_Thread, body)
    if asked.initial_state:
        raise NotAllowedError(NO_STATE_WRITES)
    if asked.ttl:
        raise UsageError(msg("A thread cannot have a ttl, since something may wait on it. Delete it when it is done."))
    thread = str(asked.thread_id or uuid4())
    service().ledger.threads.claim(thread, person.name)
    return {"thread_id": thread, "if_exists": asked.if_exists, "metadata": asked.own() | {"graph_id": GRAPH}}


def admitted_labels(body: bytes) -> Json:
    return {"metadata": _read(_Labels, body).own()}


def admitted_run(person: Person, caller: str, thread: str, body: bytes) -> Json:
    asked = _read(_Run, body)
    if asked.assistant_id not in (GRAPH, resolve_assistant_id(GRAPH, {GRAPH: None})):
        raise NotFoundError(msg('There is one assistant, "{graph}". Choose a desk in the input.', graph=GRAPH))
    if asked.after_seconds or asked.multitask_strategy == "interrupt":
        raise UsageError(msg("Aegra ignores after_seconds and multitask_strategy interrupt. Leave them out."))
    config = (asked.config or _Config()).model_dump()
    passed = asked.model_dump(include={"assistant_id", "stream_mode", "stream_subgraphs", "metadata"}) | {
        "config": {key: config[key] for key in ("tags", "metadata")},
        "on_disconnect": asked.on_disconnect or "continue",
        "durability": "sync",
    }
    try:
        RunCreate.model_validate(passed | {"input": {}})  # Now, so that a request which Aegra refuses decides nothing.
    except ValidationError as error:
        raise UsageError(msg("The request is wrong: {problems}", problems=explain(error))) from error
    config["configurable"] |= asked.model_dump(include={"checkpoint_id"}, exclude_none=True) | (asked.checkpoint or {})
    kwargs = asked.model_dump(include={"input", "command", "webhook"}) | {"config": config}
    run = asked.model_dump(include={"if_not_exists", "multitask_strategy"}) | {
        "thread_id": thread,
        "kwargs": kwargs,
        "metadata": {},
        "prevent_insert_if_inflight": asked.multitask_strategy == "reject",
    }
    admit_run(service(), person, run, caller, may_repeat=True)
    return passed | {"input": kwargs["input"]}


def _read(form: type[M], body: bytes) -> M:
    try:
        return form.model_validate_json(body or b"{}")
    except ValidationError as error:
        raise UsageError(msg("The request is wrong: {problems}", problems=explain(error))) from error
