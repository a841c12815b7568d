"""The reads that policy makes for itself. No model sees what they return, and only what policy names is stored."""

import re
import time
from collections.abc import Mapping
from typing import Any

from provider.messages import compact_json
from state.actions import Action, Result
from state.config.rules import ReadCall
from state.config.secrets import redact
from state.errors import DeskhandError
from state.i18n import msg
from state.runs import Event
from tools.contract import Attempt
from tools.execution.result_filter import as_text, plain, structured
from tools.execution.retry import call_tool
from tools.policy.cel import holds, values_of
from tools.toolbox import Toolbox


def look_up(toolbox: Toolbox, read: ReadCall, variables: Mapping[str, Any], action: Action) -> Any:
    """Always fresh, and with every field. Raises DeskhandError if there is no answer."""
    entry, args = toolbox.get(read.tool), values_of(read.args, variables)
    prepared = entry.tool.prepare(entry.tool.validate(args))
    if prepared.destination:
        raise DeskhandError(msg("{tool} chooses its own address, so policy cannot use it", tool=read.tool))
    began, status, kept = time.time(), "failed", None
    try:
        result = call_tool(entry, prepared.change, Attempt(action.id, "", entry.policy.timeout))
        if result.status != "ok":
            raise DeskhandError(result.error)
        status = "done"
        found = structured(plain(result.data))
        kept = _only(found, _names_in_policy(toolbox, action))
        return found
    except DeskhandError as error:
        kept = str(error)
        raise DeskhandError(redact(str(error))) from error
    finally:
        run, ms = toolbox.context.run, (time.time() - began) * 1000
        event = Event(kind="lookup", name=read.tool, run=run.id, step=action.step, user=run.user, at=began, ms=ms)
        ledger = toolbox.context.ledger
        with ledger.transaction():
            # No trace shows it. It is what lets an eval come to the same verdict.
            stored = ledger.contents.add(redact(compact_json(kept)), run.user, "tool", run.id)
            data = {"status": status, "found": stored}
            ledger.events.add(event.model_copy(update={"text": as_text(args), "data": data}))


def _names_in_policy(toolbox: Toolbox, action: Action) -> set[str]:
    """With the call's own values, which a rule may use as keys."""
    written = toolbox.get(action.call.tool).policy.model_dump_json(include={"rules", "about", "lookups", "settle"})
    return {*re.findall(r"\w+", written.replace("\\n", " ")), *map(str, action.call.args.values())}


def _only(data: Any, names: set[str]) -> Any:
    if isinstance(data, dict):
        return {key: _only(value, names) for key, value in data.items() if key in names}
    return [_only(each, names) for each in data] if isinstance(data, list) else data


def settled(toolbox: Toolbox, action: Action, key: str, is_over: bool = False) -> Result | None:
    """What became of a call that was cut off, if a read can tell. Unless it is over, "not yet" tells nothing."""
    entry = toolbox.entries.get(action.call.tool)
    if entry is None or (settle := entry.policy.settle) is None:
        return None
    variables = toolbox.identity | {"args": action.call.values, "key": key}
    try:
        found = look_up(toolbox, settle, variables, action)
        took_effect = holds(settle.done_when, variables | {"result": found})
    except DeskhandError:
        return None
    if took_effect:
        return Result(data=msg("The reply was lost, but {tool} shows that it took effect.", tool=settle.tool))
    if not is_over:
        return None
    failure = Result.failure(msg("The call was cut off, and {tool} shows that it had no effect.", tool=settle.tool))
    return failure.model_copy(update={"unavailable": True})
