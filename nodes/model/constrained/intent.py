"""What the user's message asks for. It is settled before the steps, so what they read cannot widen it."""

import re
from collections.abc import Sequence

from nodes.model.constrained.questions import Ask, fields_of, question
from nodes.model.constrained.schemas import SENTENCE, one_of, record
from nodes.model.conversation import Conversation
from nodes.model.grammar.requests import consequence_in, requests_among, separate_requests
from provider.messages import Message, ToolSpec, compact_json
from state.runs import Run
from state.text.tokenizer import terms
from tools.toolbox import Toolbox

NO_TOOL = "none"
ANY_READ = "?"  # It allows lookups, and no change.
CLEAR_LEAD = 2  # In words shared with the request: one change then wins over another with no question.
_ONLY_TELL = ToolSpec(name="tell_user", description="Only tell the user what they want to know. Change nothing.")
_TO_KNOW = re.compile(
    r"(?:please )?(?:ask(?! for)|check|compare|describe|explain|find|inquire|know|list|look|read|search|see|show"
    r"|calculate|count|give me|provide|retrieve"
    r"|summari[sz]e|tell me|translate|view|wh(?:at|en|ere|ich|o|y)|how)\b",
    re.IGNORECASE,
)


def stored_intent(conversation: Conversation) -> list[str] | None:
    """From the turn's marks, which outlast the forgetting of its text."""
    return next((turn.marks for turn in reversed(conversation.own) if turn.kind == "intent"), None)


def classify(conversation: Conversation, toolbox: Toolbox, tools: Sequence[ToolSpec], ask: Ask) -> list[str]:
    """The tools that do what the message asks, in the end. None, for a message that needs no tool.

    Asked for a list, a small model pads it. So it names one tool for the message, and one for each request in it.
    """
    run, by_name = conversation.run, {tool.name: tool for tool in tools}
    schema = record(in_english=SENTENCE, tool=one_of(*by_name, NO_TOOL))
    exchange = [question("classify", run)]
    exchange.append((reply := ask(exchange, schema, with_prefetch=False)).message)
    task, named = str(fields_of(reply).get("in_english", "")), [str(fields_of(reply).get("tool", ANY_READ))]
    # Given a condition, it may name the lookup that tests it.
    consequence = "" if toolbox.changes_things(named[0]) else consequence_in(run.goal)
    for part in (parts := separate_requests(run.goal) or [consequence] * bool(consequence)):
        reply = ask([*exchange, question("part", run, part=part)], schema, with_prefetch=False)
        named.append(str(fields_of(reply).get("tool")))
    if not parts and (first := by_name.get(named[0])) and (rival := _rival(first, task, toolbox, tools)):
        is_plain = toolbox.changes_things(first.name) and _fit(rival, task) - _fit(first, task) >= CLEAR_LEAD
        named = [rival.name if is_plain and rival is not _ONLY_TELL else _choose(rival, first, run, exchange, ask)]
    intent = list(dict.fromkeys(each for each in named if each in by_name or each == ANY_READ))
    settled = compact_json({"in_english": task, "tool": ", ".join(intent) or NO_TOOL})
    turn = [Message(role="assistant", content=settled), Message(role="user", content="Go on.")]
    conversation.add("intent", turn, marks=intent)
    return intent


def _rival(first: ToolSpec, task: str, toolbox: Toolbox, tools: Sequence[ToolSpec]) -> ToolSpec | None:
    """A small model restates a request well, and may then name a tool that only sounds like it."""
    is_change = toolbox.changes_things(first.name)
    if _TO_KNOW.match(task) or not requests_among(toolbox.context.run.goal):
        return _ONLY_TELL if is_change else None
    changes = [tool for tool in tools if toolbox.changes_things(tool.name)]
    best = max(changes, key=lambda tool: _fit(tool, task), default=first)
    return best if _fit(best, task) > (_fit(first, task) if is_change else 0) else None


def _fit(tool: ToolSpec, task: str) -> int:
    return len(set(terms(task)).intersection(terms(f"{tool.name} {tool.description}")))


def _choose(rival: ToolSpec, first: ToolSpec, run: Run, exchange: Sequence[Message], ask: Ask) -> str:
    """The rival comes last, where a small model leans, since it fits the restatement better."""
    listed = "\n".join(f"- {tool.name}: {tool.description}" for tool in (first, rival))
    schema = record(tool=one_of(rival.name, first.name))
    chosen = fields_of(ask([*exchange, question("choose", run, tools=listed)], schema, with_prefetch=False)).get("tool")
    return str(chosen) if chosen in (first.name, rival.name) and chosen != _ONLY_TELL.name else ANY_READ
