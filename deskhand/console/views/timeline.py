"""A conversation as one list in the order of time: messages, calls, what waits, and who holds the thread."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from deskhand.console.calls import Console
from deskhand.console.views.actions import ActionViews
from deskhand.console.views.markdown import markdown_tree
from deskhand.console.views.runs import run_summary
from deskhand.services.apologies import answer_for
from deskhand.services.thread_messages import ThreadMessage, messages_of
from graphs.threads import is_overtaken
from nodes.run.spoken_rules import notices_of_run
from state.actions import Action, ActionStatus
from state.i18n import Language, localized
from state.report import moment
from state.runs import HAND_BACK, TAKE_OVER, Person, Run, RunStatus

MOST_CALLS = 20  # Of one run. Its trace has the others.
MOST_WAITING = 3  # More are decided in Approvals.
_SHOWN = [status for status in ActionStatus if status not in (ActionStatus.WAITING, ActionStatus.SUPERSEDED)]
Entry = dict[str, Any]


class Timeline:
    """The entries of some of a thread's runs, for one reader."""

    def __init__(self, console: Console, person: Person, language: Language) -> None:
        self._console, self._ledger, self._person, self._language = console, console.ledger, person, language
        self._actions = ActionViews(console, person)

    def of(self, runs: Sequence[Run]) -> list[Entry]:
        """`runs` are oldest first."""
        summaries = {run.id: run_summary(self._console, self._person, run) for run in runs}
        entries = [
            self._message(each, summaries[each.turn])
            for each in messages_of(self._ledger, runs)
            if each.speaker == "user" or summaries[each.turn]["status"] != RunStatus.RUNNING  # It is still streamed.
        ]
        for run in runs:
            entries += [*self._calls(run), *self._rule_notices(run), *self._state(run, summaries[run.id])]
        entries += self._holders(runs)
        # One reply answers every message that waits for staff, so that is said once.
        repeated = [each["key"] for each in entries if each["kind"] == "handover"][:-1]
        return sorted((each for each in entries if each["key"] not in repeated), key=lambda each: each["at"])

    def _message(self, message: ThreadMessage, run: Entry, key: str = "") -> Entry:
        text = localized(message.text, self._language)
        shown = {"text": text} if message.speaker == "user" else {"body": markdown_tree(text)}
        about = {"kind": "message", "key": key or f"{message.speaker} {message.turn}", "run": run | {"live": None}}
        return message.model_dump(exclude={"text"}) | shown | about

    def _calls(self, run: Run) -> Iterator[Entry]:
        actions, waiting = self._ledger.actions, []
        for member in self._ledger.runs.family(run):
            waiting += actions.of_run(member.id, ActionStatus.WAITING)
            latest = actions.latest(member.id, *_SHOWN, limit=MOST_CALLS + 1)
            if len(latest) > MOST_CALLS:
                yield _entry("earlier_calls", member.id, latest.pop(0).created_at, run=member.id)
            for action in latest:
                if action.kind == "question":
                    yield from self._question(action, run)
                elif not action.internal:
                    at = action.started_at or action.decided_at or action.created_at
                    yield _entry("call", action.id, at, action=self._actions.of(action))
        if len(waiting) > MOST_WAITING:
            yield _entry("many_waiting", run.id, waiting[-1].created_at, first=waiting[0].id, count=len(waiting))
            return
        for action in waiting:
            if action.kind == "handover":
                yield _entry("handover", action.id, action.created_at, text=action.call.preview, id=action.id)
            else:
                yield _entry("waiting", action.id, action.created_at, action=self._actions.of(action))

    def _question(self, action: Action, run: Run) -> Iterator[Entry]:
        question = str(action.call.args.get("question", ""))
        asked = ThreadMessage(turn=run.id, speaker="model", name=None, text=question, at=moment(action.created_at))
        yield self._message(asked, {}, f"question {action.id}") | {"run": None}
        if action.decided_at:
            reply = {"text": action.remark, "is_yes": action.status != ActionStatus.REJECTED}
            yield _entry("reply", action.id, action.decided_at, name=action.decided_by, **reply)

    def _rule_notices(self, run: Run) -> Iterator[Entry]:
        if notices := notices_of_run(self._ledger, run):
            yield _entry("rule_notices", run.id, run.updated_at, notices=notices)

    def _state(self, run: Run, summary: Entry) -> Iterator[Entry]:
        status, live = summary["status"], summary["live"]
        if status == RunStatus.RUNNING:
            yield _entry("running", run.id, time.time(), run=summary, body=markdown_tree(live["text"]))
        elif status == RunStatus.FAILED:
            text = answer_for(self._ledger, self._person, run)
            yield _entry(
                "failed", run.id, run.updated_at, run=summary, text=text, is_overtaken=is_overtaken(self._ledger, run)
            )
        elif status == RunStatus.INTERRUPTED:
            last = max(run.updated_at, self._ledger.events.last_at(run.id))
            yield _entry("interrupted", run.id, last, run=summary, text=live["error"])

    def _holders(self, runs: Sequence[Run]) -> Iterator[Entry]:
        tops = list(dict.fromkeys(run.top_run or run.id for run in runs))
        for events in self._ledger.events.of_families(tops, "decision").values():
            for event in (each for each in events if each.name in (TAKE_OVER, HAND_BACK)):
                yield _entry(event.name, str(event.id), event.at, name=event.user)


def _entry(kind: str, name_in_key: str, at: float, /, **fields: object) -> Entry:
    return {"kind": kind, "key": f"{kind} {name_in_key}", "at": moment(at), **fields}
