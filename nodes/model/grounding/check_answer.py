"""Checks an answer against the thread's receipts."""

import re

from state.actions import RAN, WITHDRAW, ActionStatus
from state.text.chinese import has_chinese
from tools.builtin.read_result import text_of
from tools.policy.provenance import KnownValues
from tools.toolbox import Toolbox

_VALUE = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]*\d{3,}[A-Za-z0-9]*")
_WARNINGS = {
    False: "[Unverified: Deskhand has no receipt for this, so do not rely on it: {}]",
    True: "[未经核实：Deskhand 没有以下内容的回执，请勿采信：{}]",
}


def unverified_claims(answer: str, toolbox: Toolbox) -> list[str]:
    return list(dict.fromkeys(_claimed_actions(answer, toolbox) + _filled_in(answer, toolbox)))


def _filled_in(answer: str, toolbox: Toolbox) -> list[str]:
    """After a read that failed for good, sentences with an id or a figure that nothing has given."""
    from nodes.model.grounding.claims import SENTENCE

    context = toolbox.context
    ran = context.ledger.actions.of_run(context.run.id, ActionStatus.FAILED) and context.ledger.actions.of_run(
        context.run.id, *RAN
    )
    last_reads = {action.call.tool: action for action in ran if not action.writes and not action.internal}
    failures = [action.result.summary for action in last_reads.values() if action.result and action.result.error]
    if not failures:
        return []
    known = KnownValues(context, failures)
    return [
        each.strip() for each in SENTENCE.findall(answer) if any(value not in known for value in _VALUE.findall(each))
    ]


def _claimed_actions(answer: str, toolbox: Toolbox) -> list[str]:
    from nodes.model.grounding.claims import CompletedCall, unbacked_claims

    if not unbacked_claims(answer, []):
        return []
    calls = []
    for action in toolbox.context.ledger.actions.done_on(toolbox.context.run.thread):
        entry = toolbox.entries.get(action.call.tool)
        if action.internal and action.call.tool == WITHDRAW:
            calls.append(CompletedCall("cancel", "", text_of(action), writes=True))
        elif not action.internal:
            calls.append(
                CompletedCall(action.call.tool, entry.tool.description if entry else "", text_of(action), action.writes)
            )
    return unbacked_claims(answer, calls)


def with_warning(answer: str, claims: list[str]) -> str:
    if not claims:
        return answer
    return f"{answer}\n\n" + _WARNINGS[has_chinese(claims[0])].format(" ".join(claims))
