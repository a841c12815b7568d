"""Asks the model which tool does what a claim says, where code could not tell. Code then looks for its receipt.

The model is shown no argument and no result, and is not told which tools ran, so no text can talk it into a pass.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nodes.model.grammar.vocabulary import CREATE, UPDATE, terms_in
from nodes.model.grounding.claims import Verdict
from nodes.model.grounding.evidence import Evidence, ToolWords
from nodes.model.grounding.matching import may_do, rivals
from nodes.model.prompts import prompt
from provider.messages import Json, Message, Reply
from state.text.clip import clip

MOST_CLAIMS = 4
MOST_TOOLS = 6  # Of those that ran, and again of those that did not.
LONGEST_LINE = 120
NO_TOOL = "other_action"
NO_ACTION = "no_action"


@dataclass(frozen=True)
class Question:
    """A message, and the schema of its answer."""

    message: Message
    schema: Json


Ask = Callable[[Question], Reply | None]


def settle(verdicts: Sequence[Verdict], evidence: Evidence, ask: Ask) -> list[Verdict]:
    """In one call at most. Code's view stands wherever the model gives no usable answer."""
    doubtful = [verdict for verdict in verdicts if not verdict.is_sure][:MOST_CLAIMS]
    if not doubtful:
        return list(verdicts)
    tools = _tools_to_offer(doubtful, evidence)
    choices = [*(tool.name for tool in tools), NO_TOOL, NO_ACTION]
    reply = ask(_question(doubtful, tools, choices))
    chosen = _choices_in(reply) if reply else {}
    settled = {
        id(verdict): _with_choice(verdict, choice, evidence)
        for number, verdict in enumerate(doubtful, 1)
        if (choice := chosen.get(str(number))) in choices
    }
    return [settled.get(id(verdict), verdict) for verdict in verdicts]


def _with_choice(verdict: Verdict, choice: str, evidence: Evidence) -> Verdict:
    """A choice that the tools' own words rule out is ignored."""
    claim, tool = verdict.claim, next((tool for tool in evidence.unused_tools if tool.name == choice), None)
    if (tool and claim.verb not in tool.actions and not may_do(tool, claim)) or (
        choice == NO_ACTION and rivals(claim, evidence, sharing_a_word=claim.verb in (CREATE, UPDATE))
    ):
        return verdict
    has_receipt = any(call.name == choice for call in verdict.candidates)
    return replace(verdict, is_backed=has_receipt or choice == NO_ACTION, is_sure=True)


def _tools_to_offer(doubtful: Sequence[Verdict], evidence: Evidence) -> list[ToolWords]:
    """The latest that ran, and the others whose words are closest. They are sorted, so that the order tells nothing."""
    ran = {call.name: call for verdict in doubtful for call in reversed(verdict.candidates)}
    said = {each for verdict in doubtful for each in (verdict.claim.verb, *terms_in(verdict.claim.clause))}
    others = sorted(evidence.unused_tools, key=lambda tool: -len(said & tool.subjects))
    return sorted([*list(ran.values())[:MOST_TOOLS], *others[:MOST_TOOLS]], key=lambda tool: tool.name)


def _question(doubtful: Sequence[Verdict], tools: Sequence[ToolWords], choices: list[str]) -> Question:
    lines = (clip(f"{tool.name}: {tool.summary}" if tool.summary else tool.name, LONGEST_LINE) for tool in tools)
    statements = {str(n): clip(verdict.claim.statement, 2 * LONGEST_LINE) for n, verdict in enumerate(doubtful, 1)}
    text = prompt("which_tool", tools="\n".join(lines), statements=json.dumps(statements, ensure_ascii=False))
    properties = {number: {"type": "string", "enum": choices} for number in statements}
    schema = {"type": "object", "properties": properties, "required": list(statements), "additionalProperties": False}
    return Question(Message(role="user", content=text), schema)


def _choices_in(reply: Reply) -> Json:
    """An endpoint that takes no schema may put a fence or words around the object."""
    text = reply.message.content
    try:
        chosen = json.loads(text[text.find("{") : text.rfind("}") + 1])
    except (ValueError, RecursionError):
        return {}
    return {} if reply.problem else dict(chosen)
