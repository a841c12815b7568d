"""Asks the planner for the next calls or the ending, and records each call with the gate's verdict."""

from nodes.planner import Ending
from nodes.routes import next_move
from nodes.run.messages import call_message, tally
from nodes.services import Services
from state.graph import State, Update
from state.i18n import join, unless_changed
from state.progress import progress_listener
from state.runs import Event, Run
from tools.gate import Gate


def plan(state: State, run: Run, services: Services) -> Update:
    context = services.context(run)
    if context.last_node != "observe" and next_move(run, services) != "plan":  # `observe` has just asked.
        return {"step": run.step, "activity": "Took up the plan on record."}  # From before a crash or a pause.
    progress_listener().check_stopped()
    ledger = services.ledger
    turn = context.planner.next_turn()
    if isinstance(turn, Ending):
        ledger.runs.conclude(run, turn.status, turn.reason, turn.answer)
        context.read_run_again()
        return {"stop": turn.reason, "activity": f"Proposed no more calls: {turn.reason or turn.status}."}
    step = run.step + 1
    gate = Gate(context.toolbox)
    judged = gate.judge_all(step, turn.proposals)
    with ledger.transaction():
        if turn.plan and list(turn.plan) != state.plan:
            text = unless_changed(join("\n", turn.plan), "\n".join(turn.plan))  # A model's plan may have blank lines.
            ledger.events.add(Event(kind="plan", run=run.id, step=step, user=run.user, text=text))
        actions = gate.record(judged)
        ledger.runs.save(run, step=step)
    return {
        "step": step,
        "plan": list(turn.plan) or state.plan,
        "messages": call_message(run, turn, actions),
        "activity": f"Proposed {tally(actions) or 'nothing new'}.",
    }
