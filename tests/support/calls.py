"""One call through the real gate and executor, with no planner."""

import secrets
import time

from state.actions import Call, Decision
from state.runs import OWNER, Run
from tests.support.desk import THE_OWNER
from tools.execution.executor import Executor
from tools.gate import Gate, Proposal


def toolbox(desk, user=OWNER, name="ops", goal=""):
    now, thread = time.time(), secrets.token_hex(8)
    run = Run(id=secrets.token_hex(5), thread=thread, user=user, desk=name, goal=goal, started_at=now, updated_at=now)
    desk.ledger.threads.claim(thread, user)
    desk.ledger.runs.add(run)
    return desk.service.services.toolbox(run)


def use(desk, tool, user=OWNER, /, **args):
    """The action as it ends, after a yes if it needs one."""
    box = toolbox(desk, user, goal=f"Call {tool} with {args}")
    gate = Gate(box)
    (action,) = gate.record(gate.judge_all(1, [Proposal([Call(tool=tool, args=args)])]))
    if action.status == "waiting":
        desk.service.decisions.record(THE_OWNER, [Decision(action=action.id, approve=True)])
    Executor(box.context.run, desk.ledger, desk.service.services.toolbox).run_allowed()
    return desk.ledger.actions.get(action.id)


def data(action):
    assert action.status == "done", (action.status, action.why, action.remark, action.result)
    return action.result.data


def error(action):
    assert action.status == "failed", (action.status, action.why, action.remark, action.result)
    return action.result.error
