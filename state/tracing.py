"""Tracing to LangSmith. Runs go there only with LANGSMITH_TRACING=true and a key."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from state.actions import Action, Result
from state.runs import Run


def is_on() -> bool:
    return os.environ.get("LANGSMITH_TRACING") == "true"


def withhold_content() -> None:
    """Send only names, ids and times. It must be called before the first run."""
    os.environ.update(LANGSMITH_HIDE_INPUTS="true", LANGSMITH_HIDE_OUTPUTS="true")


def untraced() -> AbstractContextManager[None]:
    """For bookkeeping that LangGraph would send as a trace of its own."""
    if not is_on():
        return nullcontext()
    from langsmith import tracing_context

    return tracing_context(enabled=False)


def _labels(run: Run) -> dict[str, Any]:
    return {"desk": run.desk, "user": run.user, "run": run.id}


def label_node(run: Run, callbacks: Any) -> None:
    """A server starts its trace before the run is opened, so the labels are put on from inside."""
    if is_on():
        from langchain_core.tracers import LangChainTracer
        from langsmith import get_current_run_tree

        tracers = [each for each in callbacks.handlers if isinstance(each, LangChainTracer)]
        if span := get_current_run_tree():
            roots = (tracer.run_map.get(str(span.trace_id)) for tracer in tracers)
            for each in filter(None, (span, *roots)):
                each.add_metadata(_labels(run))


@contextmanager
def tool_span(run: Run, action: Action) -> Iterator[Callable[[Result], None]]:
    """Yields the function that takes the call's result."""
    if not is_on():
        yield lambda result: None
        return
    from langsmith import trace

    labels = _labels(run) | {"action": action.id, "level": action.level, "decided_by": action.decided_by}
    with trace(action.call.tool, "tool", inputs=action.call.args, metadata=labels) as span:
        yield lambda result: span.end(outputs=result.model_dump(), error=None if result.status == "ok" else "Failed.")
