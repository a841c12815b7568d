"""Gives a turn of calls its results, once every call has one."""

from ledger.ledger import Ledger
from ledger.tables.turns import Turn
from nodes.model.conversation import Conversation, messages_of, with_results
from nodes.model.outcomes import Outcome
from nodes.model.stop_conditions import MALFORMED, NUDGE, recent_marks
from provider.messages import Json
from state.actions import OPEN, ActionStatus
from state.runs import ORGANIZE, TIDY, Run
from tools.builtin.read_result import text_of
from tools.gate import Proposal


def playbook_proposals(ledger: Ledger, run: Run, turn: Turn) -> list[Proposal]:
    """A call to organise the inbox or tidy the library hands the next steps to its playbook."""
    called = {call.name for call in messages_of(turn)[0].calls}
    if ORGANIZE in called:
        from nodes.playbooks.organize.playbook import Organize

        if proposals := Organize(ledger, run).follow_up():
            return proposals
    if TIDY in called:
        from nodes.playbooks.tidy.playbook import Tidy

        return Tidy(ledger, run).follow_up()
    return []


def add_results(ledger: Ledger, conversation: Conversation, turn: Turn) -> None:
    run = conversation.run if turn.run == conversation.run.id else ledger.runs.get(turn.run)
    outcomes = conversation.outcomes(turn)
    if not outcomes or any(outcome.is_open for outcome in outcomes):
        return
    organised = [
        each.action.call.tool in (ORGANIZE, TIDY) and each.action.status == ActionStatus.DONE for each in outcomes
    ]
    if any(organised) and (set(OPEN) & ledger.actions.counts(run.id).keys() or playbook_proposals(ledger, run, turn)):
        return
    seen = {mark for marks in recent_marks(conversation.own) for mark in marks}
    results = [
        _organised(ledger, run, outcome) if is_playbook else _result(outcome, conversation.context_window, seen)
        for outcome, is_playbook in zip(outcomes, organised, strict=True)
    ]
    malformed = [MALFORMED] if all(outcome.action.kind == "invalid" for outcome in outcomes) else []
    messages = with_results(messages_of(turn)[0], results)
    pairs = zip(outcomes, messages[1:], strict=True)
    conversation.rewrite(
        turn,
        messages,
        shape="full",
        marks=[outcome.mark for outcome in outcomes] + malformed,
        result_sizes=[min(len(text_of(outcome.action)), len(message.content)) for outcome, message in pairs],
    )


def _result(outcome: Outcome, window: int, seen: set[str]) -> Json:
    return outcome.in_full(window) | ({"warning": NUDGE} if outcome.mark in seen else {})


def _organised(ledger: Ledger, run: Run, outcome: Outcome) -> Json:
    if outcome.action.call.tool == TIDY:
        from nodes.playbooks.tidy.report import TidyReport

        return {"status": "ok", "data": TidyReport(ledger, run).sentence()}
    from nodes.playbooks.organize.tool_result import organised

    return organised(ledger, run)
