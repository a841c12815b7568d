"""Checks a server run before it is queued, and rewrites it into one of the few forms that the graph is given."""

import json
import time
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from langgraph.constants import END
from langgraph.types import StateSnapshot

from deskhand.server.graph import NO_STATE_WRITES
from deskhand.server.requests.earlier_turn import MOVED_ON, earlier_turn
from deskhand.server.requests.inputs import check_request, checked_input, owner_of
from deskhand.server.requests.parent_graph import ParentGraph
from deskhand.server.requests.resume_payload import Resume
from graphs.service import RunService
from graphs.threads import idle_thread, replace_turns, replaceable_turns, resolve_thread
from nodes.run.files import text_for_state
from nodes.run.start import open_run
from nodes.run.variables import declared_variables
from state.actions import Decision
from state.config.settings import fingerprint
from state.errors import DeskhandError, NotAllowedError, NotFoundError, UsageError
from state.i18n import msg
from state.runs import RUN_ID_LENGTH, Person, Request

SETTLE_SECONDS = 2
# What the server itself puts in `configurable` and reads back later.
_SERVERS_OWN = ("langgraph_auth_", "langgraph_request_id", "__after_seconds__", "__request_start_time_ms__")
_POSITION = ("langgraph_", "checkpoint_")
# A run that failed at its first node leaves its input in state, where the next run would inherit it.
NO_INPUT: dict[str, Any] = {"messages": [], "desk": None, "job": None, "resume": None}


def check_may_delete(service: RunService, person: Person, thread: str) -> None:
    owner_of(service, person, thread)
    if service.thread_locks.is_held(thread):
        raise DeskhandError(
            msg("Thread {thread} is running. Cancel its run, or wait, and then delete it.", thread=thread)
        )


def admit_run(
    service: RunService, person: Person, value: dict[str, Any], caller: str, may_repeat: bool = False
) -> None:
    """A server that `may_repeat` runs the same input again after a crash, so its input always names a ledger run."""
    if not value["thread_id"]:
        raise UsageError(msg("A run needs a thread, where it can wait for a decision. Create one first."))
    thread, kwargs = str(value["thread_id"]), value["kwargs"]
    is_new = value["if_not_exists"] == "create" and service.ledger.threads.owner(thread) is None
    owner = person.name if is_new else owner_of(service, person, thread)
    _check_options(value)
    if parent := ParentGraph.of(kwargs["config"]):
        _let_pause_settle(service, thread)
    if value["prevent_insert_if_inflight"] and service.thread_locks.is_held(thread):
        raise DeskhandError(
            msg("Thread {thread} is already running. Wait for it, or use multitask_strategy enqueue.", thread=thread)
        )
    state = service.graph.get_state({"configurable": {"thread_id": thread}})
    # Clients send keys of their own there too, so one that no desk declares is no error.
    sent = kwargs.get("context") or kwargs["config"]["configurable"]
    context = {name: sent[name] for name in sorted(declared_variables(service.settings)) if name in sent}
    checkpoint = _confine(kwargs, thread)
    admission = _Admission(service, person, caller, thread, owner, state, checkpoint, parent, may_repeat, context)
    graph_input = admission.graph_input(kwargs.get("input"), kwargs.get("command") or {})
    if is_new:
        service.ledger.threads.claim(thread, owner)
    kwargs.update(input=graph_input, command=None, durability="sync", checkpoint_during=True)
    value["metadata"]["owner"] = owner


def _let_pause_settle(service: RunService, thread: str) -> None:
    """A RemoteGraph hangs up at the interrupt, and may be back before that is in the checkpoint."""
    deadline = time.monotonic() + SETTLE_SECONDS
    while service.thread_locks.is_held(thread) and time.monotonic() < deadline:
        time.sleep(0.02)


def _check_options(value: dict[str, Any]) -> None:
    command = value["kwargs"].get("command") or {}
    if (command.get("goto") or END) != END or command.get("update"):
        raise NotAllowedError(msg("command.goto and command.update are refused. {advice}", advice=NO_STATE_WRITES))
    if value["kwargs"].get("webhook"):
        raise NotAllowedError(
            msg("A webhook would send the run off this machine, so it is refused. Stream or join it.")
        )
    if value["multitask_strategy"] == "rollback":
        raise UsageError(msg("A rollback cannot take back what a run did. Use enqueue, and `deskhand undo RUN`."))


def _confine(kwargs: dict[str, Any], thread: str) -> str | None:
    """A run starts from its own thread's latest checkpoint. Returns the one that the client named, as chat UIs do."""
    config = kwargs["config"]
    given = config["configurable"]
    for key, allowed in (("thread_id", thread), ("checkpoint_ns", None), ("checkpoint_map", None)):
        if given.get(key) and given[key] != allowed:
            raise NotAllowedError(
                msg("A run goes on from its own thread's latest checkpoint. Leave out {key}.", key=key)
            )
    kept = {key: config[key] for key in ("tags", "metadata") if key in config}
    if isinstance(kept.get("metadata"), dict):  # A parent graph's would be taken for this graph's own.
        kept["metadata"] = {key: each for key, each in kept["metadata"].items() if not key.startswith(_POSITION)}
    config.clear()  # In place, since the server holds a reference.
    config.update(kept, configurable={key: each for key, each in given.items() if key.startswith(_SERVERS_OWN)})
    kwargs["context"] = {}
    return str(given["checkpoint_id"]) if given.get("checkpoint_id") else None


def _for_state(turn: dict[str, Any], request: Request) -> dict[str, Any]:
    return turn | {"content": text_for_state(request.goal, request.files)}


@dataclass(frozen=True)
class _Admission:
    service: RunService
    person: Person
    caller: str
    thread: str
    owner: str
    state: StateSnapshot
    checkpoint: str | None
    parent: ParentGraph | None
    may_repeat: bool
    context: dict[str, Any]

    def graph_input(self, sent: object, command: dict[str, Any]) -> dict[str, Any] | None:
        resume, ends = command.get("resume"), bool(command.get("goto"))
        if bool(sent) + (resume is not None) + ends > 1:
            raise UsageError(msg("Send only one of input, command.resume and command.goto."))
        is_old = self.checkpoint not in (None, self.state.config["configurable"].get("checkpoint_id"))
        if is_old and (resume is not None or ends):
            raise NotAllowedError(MOVED_ON)
        if resume is not None:
            return self._decided(resume)
        if self.parent and (answers := self._answers_from(self.parent)):
            return self._decided(answers)
        if ends:
            resolve_thread(self.service, self.person, self.thread)
            return NO_INPUT | {"resume": self._shown_run()}
        graph_input = self._redone(sent) if is_old else self._requested(sent)
        self.service.ledger.shown.note_new_request(self.thread, self.caller)
        return graph_input

    def _answers_from(self, parent: ParentGraph) -> dict[str, Any]:
        return {each.id: parent.answers[each.id] for each in self.state.interrupts if each.id in parent.answers}

    def _shown_run(self) -> str:
        if not (run := self.state.values.get("run")):
            raise DeskhandError(msg("Thread {thread} has no run to resolve.", thread=self.thread))
        return str(run)

    def _decided(self, sent: object) -> dict[str, Any] | None:
        ledger = self.service.ledger
        seen = None if self.checkpoint else ledger.shown.last(self.thread, self.caller)
        resume = Resume(sent, self.state.interrupts, seen, ledger)
        if resume.by_position:  # First, so that a crash cannot leave the decision recorded and this not.
            ledger.shown.note_answer(self.thread, self.caller, resume.by_position)
        run = self._record(resume.decisions)
        if not resume.by_position:
            ledger.shown.note_new_request(self.thread, self.caller)
        return self._waking(run)

    def _requested(self, sent: object) -> dict[str, Any] | None:
        if sent is None:
            for run in self.service.ledger.runs.latest(thread=self.thread, limit=1):
                return self._waking(run.id)
        checked, request = self._checked(sent)
        if run_id := checked.get("resume"):
            return self._waking(self.service.services.run_on(self.thread, run_id).id)
        self._check_is_owner()
        if request.files or request.context or self.may_repeat or self.parent:  # State has no room for the first two.
            return self._opened(checked, request)
        return NO_INPUT | checked

    def _checked(self, sent: object) -> tuple[dict[str, Any], Request]:
        history = None if self.parent else {each.id for each in self.state.values.get("messages", ())}
        sent = self.parent.input_in(sent) if self.parent else sent
        checked, request = checked_input(sent or {}, self.service.services, self.person, self.thread, history)
        return checked, request.model_copy(update={"context": self.context})

    def _check_is_owner(self) -> None:
        if self.owner != self.person.name:
            raise NotAllowedError(
                msg("A run on this thread would act as {owner}. Start a thread of your own.", owner=self.owner)
            )

    def _opened(self, checked: dict[str, Any], request: Request) -> dict[str, Any] | None:
        """A message with an id opens one run, however often it is sent. So does one task of a parent graph."""
        sending = self.parent.task if self.parent else str(uuid4())
        turns = [turn | {"id": turn["id"] or fingerprint(sending, str(turn))} for turn in checked.get("messages", ())]
        key = json.dumps(
            checked | {"messages": turns, "sending": (self.parent or not turns) and sending}, sort_keys=True
        )
        run_id = fingerprint(self.thread, key)[:RUN_ID_LENGTH]
        if self.service.ledger.runs.find(run_id) and self.parent:
            return self._waking(run_id)
        open_run(self.service.services, run_id, self.thread, self.person, request)
        return NO_INPUT | {"resume": run_id, "messages": [_for_state(turn, request) for turn in turns]}

    def _redone(self, sent: object) -> dict[str, Any]:
        """A new run takes the place of a turn and those after it. The graph never starts from the old checkpoint."""
        service, place = self.service, {"thread_id": self.thread, "checkpoint_id": self.checkpoint}
        turn = earlier_turn(service.graph.get_state({"configurable": place}), self.state, has_message=bool(sent))
        first = service.services.run_on(self.thread, turn.run)
        self._check_is_owner()
        with idle_thread(service, self.thread):
            replaced = replaceable_turns(service, self.person, first)
            if sent:
                checked, request = self._checked(sent)
                if "messages" not in checked or "resume" in checked:
                    raise NotAllowedError(MOVED_ON)
                request.desk = request.desk or first.desk
                question = _for_state(checked["messages"][0], request)
            else:
                request = Request(goal=first.goal, desk=first.desk, dry_run=first.dry_run, context=self.context)
                question = {"type": "human", "content": turn.messages[0].content, "id": turn.messages[0].id}
            check_request(request, service.services, self.person, self.thread)
            run = service.open(self.person, request, self.thread)
            if not request.files:  # A chat UI does not send them again.
                service.ledger.attachments.copy(first, run)
            replace_turns(service, self.person, replaced)
        removals = [{"type": "remove", "content": "", "id": each.id} for each in turn.messages]
        return NO_INPUT | {"resume": run.id, "messages": [*removals, question]}

    def _record(self, decisions: list[Decision]) -> str:
        """Returns the run that the decisions belong to."""
        ledger = self.service.ledger
        actions = ledger.actions.by_id({each.action for each in decisions})
        tops = {run: ledger.runs.top(ledger.runs.get(run)) for run in {action.run for action in actions.values()}}
        for decision in decisions:
            if decision.action not in actions or tops[actions[decision.action].run].thread != self.thread:
                raise NotFoundError(
                    msg(
                        "Thread {thread} has no action {action}. Decide it on its own thread.",
                        thread=self.thread,
                        action=decision.action,
                    )
                )
        first, *others = sorted({top.id for top in tops.values()})
        if others:
            raise UsageError(
                msg(
                    "These actions belong to runs {first} and {second}. Send one resume for each run.",
                    first=first,
                    second=others[0],
                )
            )
        self.service.decisions.record(self.person, decisions)
        return first

    def _waking(self, run: str) -> dict[str, Any] | None:
        """With no input the paused node runs again and reads the ledger. Any other run is taken up from the ledger."""
        paused_here = self.state.interrupts and self.state.values.get("run") == run
        if paused_here and not self.may_repeat and not self.service.thread_locks.is_held(self.thread):
            return None
        return NO_INPUT | {"resume": run}
