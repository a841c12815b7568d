"""Turns a thread's record into the parts of a case."""

import json
import re
from typing import Any

from evals.harness.thread import ThreadRecord
from nodes.playbooks.registry import playbook_class
from state.actions import Action, ActionStatus
from state.playbooks import playbook_spec, survey_tools
from state.runs import Event, Run, RunStatus
from tools.approvals.choose_rival import CHOSEN_INSTEAD

Written = dict[str, Any]
_NAME = re.compile(r"[\w./:@-]{1,80}")


def without_blanks(written: Written) -> Written:
    return {key: value for key, value in written.items() if value}


def steps_of(thread: ThreadRecord, left_out: set[str]) -> list[Written]:
    """What people did. `left_out` are actions that a replay does not ask about."""
    first = thread.runs[0]
    steps: list[Written] = []
    failed: set[int] = set()
    previous = ""
    for event in thread.events:
        run, step = thread.run_of(event), None
        number = int(thread.labels[run.id].partition(".")[0])
        if event.kind == "decision" and not event.action:
            continue  # Staff take a thread with their reply, and give it back with their no, in a replay too.
        if event.kind == "request" and not run.parent_run:
            step = _request(thread, run) | without_blanks({"desk": run.desk != first.desk and run.desk})
        elif event.kind == "decision" and event.action and thread.actions[event.action].decided_by is None:
            step = {"resume": number}  # It tried again a call that had its yeses.
        elif _is_decision(thread, event):
            if event.action in left_out:
                continue
            if previous == "decision":
                steps[-1]["hold"] = True
            step = _decision(thread, event)
        elif event.kind == "undo" or (event.data.get("status") == ActionStatus.WITHDRAWN and not event.text):
            undo = {"undo": number}
            step = undo if undo["undo"] != steps[-1].get("undo") else None
        elif event.kind == "end" and event.name == RunStatus.FAILED and not run.parent_run:
            failed.add(number)
        elif event.kind == "model" and number in failed:
            failed.remove(number)
            step = {"resume": number}
        if step:
            steps.append(step | without_blanks({"user": event.user != first.user and event.user}))
        if step or event.kind == "node":
            previous = "decision" if _is_decision(thread, event) else event.kind
    return list(thread.portable(steps))


def _is_decision(thread: ThreadRecord, event: Event) -> bool:
    """A user who rejects what only a role may decide withdraws it. An undo or a rival's yes is no such decision."""
    if event.data.get("status") != ActionStatus.WITHDRAWN:
        return event.kind == "decision"
    was_approved = any(each.kind == "decision" and each.action == event.action for each in thread.events)
    action = thread.actions[str(event.action)]
    return action.decided_by is not None and not (was_approved or action.remark.endswith(CHOSEN_INSTEAD))


def _request(thread: ThreadRecord, run: Run) -> Written:
    if not run.job:
        return {"say": run.goal} | without_blanks({"dry_run": run.dry_run})
    job = run.job.options_as(playbook_class(run.job.name).options).model_dump(mode="json", exclude_defaults=True)
    # A case has its own fixture, so a job on sample data becomes the job that it shows.
    name = survey_tools()[playbook_spec(run.job.name).survey_tool] if run.is_scratch else run.job.name
    consulted = any(event.run == run.id for event in (*thread.model_calls, *thread.reuses))
    return {"job": job | {"name": name} | without_blanks({"use_model": consulted, "dry_run": run.dry_run})}


def _decision(thread: ThreadRecord, event: Event) -> Written:
    action = thread.actions[str(event.action)]
    asked, chosen, edit = action, action.chosen, {}
    if action.replaces and (old := thread.actions[action.replaces]).edited_away:
        tools = [option.tool for option in old.options]
        asked, chosen = old, tools.index(action.call.tool)
        edit = {key: value for key, value in action.call.args.items() if old.options[chosen].args.get(key) != value}
    verb = "approve" if event.data["status"] == ActionStatus.APPROVED else "reject"
    details = {"args": _picking(thread, asked), "choose": chosen and chosen + 1, "edit": edit, "message": event.text}
    return {verb: asked.options[0].tool} | without_blanks(details | {"keep_both": bool(action.kept_with)})


def _picking(thread: ThreadRecord, action: Action) -> Written:
    """The arguments that tell a waiting call from the others of its tool."""
    names, others = names_in(action), (each for each in thread.actions.values() if each.id != action.id)
    alike = [each for each in others if each.options[0].tool == action.options[0].tool and names_in(each) == names]
    args = action.options[0].args
    differing = {
        key: value for key, value in args.items() if any(each.options[0].args.get(key) != value for each in alike)
    }
    return names if action.scope or action.internal else names | differing


def names_in(action: Action) -> Written:
    """The arguments that say what a call is about. A model words the others differently every time."""
    args = action.options[0].args
    if action.scope:
        return {key: value for key, value in args.items() if key not in ("summary", "tags", "draft", "drafted_from")}
    return {k: v for k, v in args.items() if isinstance(v, int | float) or (isinstance(v, str) and _is_name(v))}


def _is_name(text: str) -> bool:
    return text.isascii() and _NAME.fullmatch(text) is not None


def offered_tools(thread: ThreadRecord) -> dict[str, Written]:
    texts = thread.ledger.contents.texts({event.data["tools"] for event in thread.model_calls})
    listings = (json.loads(texts.get(event.data["tools"], "[]")) for event in thread.model_calls)
    return {spec.pop("name"): spec for listing in listings for spec in listing}
