"""Builds the one graph that every desk and job runs."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Send

from graphs.thread_lock import ThreadLocks
from nodes.act import act
from nodes.approve import approve
from nodes.delegate import delegate
from nodes.observe import observe
from nodes.plan import plan
from nodes.recall import enter, recall
from nodes.routes import next_move
from nodes.run.subagents import delegations_to_push
from nodes.services import Services
from nodes.summarise import summarise
from state.graph import Input, Output, State, Update
from state.runs import Event, Run, RunStatus
from state.tracing import label_node

Graph = CompiledStateGraph[State, None, Input, Output]
Node = Callable[[State, Run, Services], Update]
Route = Callable[[Run, Services], str | list[Send]]
# These write the run's row only through `runs.save`. Any other node may write it as it likes, and it is read again.
_KEEP_RUN_CURRENT = (plan, observe)


def build_graph(
    services: Services,
    thread_locks: ThreadLocks,
    advance: Callable[[str], None],
    checkpointer: BaseCheckpointSaver[Any] | None = None,
) -> Graph:
    """`advance` takes a sub-agent's run as far as it can go."""
    graph = StateGraph(State, input_schema=Input, output_schema=Output)

    def add(name: str, node: Node, *targets: str, route: Route | None = None) -> None:
        # A node names its successor itself: a conditional edge would cost a second runnable at every step.
        bound = _bind(name, node, route or targets[0], services, thread_locks)
        graph.add_node(name, bound, input_schema=State, destinations=targets)

    graph.add_edge(START, "recall")
    add("recall", recall, "plan")
    add("plan", plan, "act", "summarise", route=_after_plan)
    add("act", act, "observe")
    add("observe", observe, "plan", "approve", "act", "delegate", "summarise", route=_after_observe)
    add("approve", approve, "act")
    add("delegate", partial(delegate, advance=advance), "observe")
    add("summarise", summarise, "plan", END, route=_after_summarise)
    return graph.compile(checkpointer, name="deskhand")


def _after_plan(run: Run, services: Services) -> str:
    return "summarise" if run.ending else "act"


def _after_observe(run: Run, services: Services) -> str | list[Send]:
    if (move := next_move(run, services)) != "delegate":
        return move
    delegations = delegations_to_push(services.ledger, run)
    return [Send("delegate", {"run": run.id, "delegation": action.id}) for action in delegations]


def _after_summarise(run: Run, services: Services) -> str:
    return END if run.ending else "plan"


def _thread(config: RunnableConfig) -> str:
    return str(config["configurable"]["thread_id"])


def _bind(
    name: str, node: Node, then: Route | str, services: Services, thread_locks: ThreadLocks
) -> Callable[..., Command[Any]]:
    """Give a node its run, keep the thread locked while it works, and trace it."""

    def bound(state: State, config: RunnableConfig) -> Command[Any]:
        state = State.model_validate(state)  # What a Send carries arrives as a dict.
        thread, started = _thread(config), time.time()
        with thread_locks.in_flight(thread), services.ledger.database.connected(may_lag=True):
            if node is recall:
                run = enter(state, services, thread, task=config["configurable"]["checkpoint_ns"])
            else:
                run = services.run_on(thread, state.run)
            if run.status == RunStatus.WAITING:
                services.ledger.runs.save(run, status=RunStatus.RUNNING)
            context = services.open_context(run)
            run = context.run
            step = run.step + 1 if node is plan else run.step
            label_node(run, config.get("callbacks"))
            try:
                update = node(state, run, services)
                if node not in _KEEP_RUN_CURRENT:
                    context.read_run_again()
                return Command(update=update, goto=then if isinstance(then, str) else then(run, services))
            finally:
                context.leave(name)
                ms = (time.time() - started) * 1000
                services.ledger.events.add_later(
                    Event(kind="node", name=name, run=run.id, step=step, at=started, ms=ms)
                )

    return bound
