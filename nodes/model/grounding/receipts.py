"""Gathers from the ledger and the toolbox what an answer is checked against."""

from memory.fact_patterns import statements
from nodes.model.grammar.vocabulary import CREATE, DO, LOOK, READING
from nodes.model.grounding.evidence import CompletedCall, Evidence, ToolWords
from state.actions import HAND_OVER, WITHDRAW, Action, ActionStatus, Level
from tools.builtin.read_result import text_of
from tools.toolbox import Toolbox

# Effects that have no write of their own.
_INTERNAL_EFFECTS = {WITHDRAW: "Cancel a call that waited.", HAND_OVER: "Transfer the conversation to a person."}
_DROPPED = CompletedCall("decision", "", "withdrawn", writes=False)
_REMEMBERED = CompletedCall("remember", "Save what the user said about themselves.", "", writes=True)


def evidence_of(toolbox: Toolbox) -> Evidence:
    ledger, run = toolbox.context.ledger, toolbox.context.run
    done = (each for each in ledger.actions.done_on(run.thread) if not each.internal or _has_an_effect(each))
    calls = [_completed(action, toolbox, (action.started_at or action.created_at) >= run.started_at) for action in done]
    # Such facts are stored as the run ends, with no call.
    if not run.dry_run and not run.parent_run and any(each.lasting for each in statements(run.goal)):
        calls.append(_REMEMBERED)
    tools = _write_tools(toolbox)
    tried = ledger.actions.of_run(run.id)
    # "The request has been withdrawn" is then true, unless the request was itself to cancel something.
    dropped = {each.call.tool for each in tried if each.status in (ActionStatus.REJECTED, ActionStatus.WITHDRAWN)}
    if dropped and not any(tool.name in dropped and tool.actions & {"cancel", "delete"} for tool in tools):
        calls.append(_DROPPED)
    has_only_read = bool(tried) and not any(each.level and each.writes for each in tried)
    return Evidence(calls, tools, run.goal, has_only_read)


def tool_verbs(toolbox: Toolbox) -> set[str]:
    """Empty for a desk with no tools of its own."""
    entries = toolbox.entries.items()
    tools = [ToolWords(name, entry.tool.description) for name, entry in entries if not entry.tool.internal]
    return {verb for tool in tools for verb in (tool.verb, *tool.actions, DO, LOOK)}


def write_verbs(toolbox: Toolbox) -> set[str]:
    """Without those that an answer can carry out by itself, as in "I will now create a table"."""
    return {verb for tool in _write_tools(toolbox) for verb in tool.actions} - {CREATE, "write"} - READING


def _write_tools(toolbox: Toolbox) -> list[ToolWords]:
    entries = toolbox.entries.items()
    return [ToolWords(name, entry.tool.description) for name, entry in entries if entry.policy.level != Level.READ]


def _has_an_effect(action: Action) -> bool:
    return action.call.tool in _INTERNAL_EFFECTS


def _completed(action: Action, toolbox: Toolbox, is_recent: bool) -> CompletedCall:
    name, entry = action.call.tool, toolbox.entries.get(action.call.tool)
    if action.internal:
        return CompletedCall(name, _INTERNAL_EFFECTS[name], "", True, is_recent=is_recent)
    description = entry.tool.description if entry else ""
    return CompletedCall(name, description, text_of(action), action.writes, action.call.args, is_recent)
