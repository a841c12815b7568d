"""Deletes old traces, and on request old audit rows. Only a thread on which nothing is open is touched."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Select, func, or_, select

from ledger.ledger import Ledger
from ledger.schema import actions, attachments, contents, events, runs, shown, turns
from ledger.tables.contents import json_in, with_codes_of
from state.actions import OPEN, ActionStatus, Level
from state.playbooks import survey_tools
from state.runs import RunStatus

_UNFINISHED = (RunStatus.RUNNING, RunStatus.WAITING)
_TRACE_ONLY = events.c.kind.in_(("node", "recall", "lookup", "notice", "plan", "model"))


class QuietThread(NamedTuple):
    """A thread on which nothing is open, with its number of runs."""

    thread: str
    runs: int
    has_trace: bool


def _runs_on(thread: str) -> Select[str]:
    return select(runs.c.id).where(runs.c.thread == thread)


class Pruning:
    """The queries that find and delete old traces and runs."""

    def __init__(self, ledger: Ledger) -> None:
        self._database = ledger.database
        self._contents = ledger.contents

    def quiet_threads(self, since: float, only: str | None = None) -> list[QuietThread]:
        """Those where nothing waits or runs, and nothing has happened since. A sub-agent's follows its caller's."""
        of_run, top = events.c.run == runs.c.id, runs.alias()
        lately = select(events.c.id).where(events.c.run.in_([runs.c.id, runs.c.top_run]), events.c.at >= since).exists()
        unfinished = (
            select(top.c.id).where(top.c.id.in_([runs.c.id, runs.c.top_run]), top.c.status.in_(_UNFINISHED)).exists()
        )
        still_open = select(actions.c.id).where(actions.c.run == runs.c.id, actions.c.status.in_(OPEN)).exists()
        traced = select(events.c.id).where(of_run, _TRACE_ONLY).exists()
        query = select(runs.c.thread, func.count(), (func.count().filter(traced) > 0).label("traced"))
        query = query.group_by(runs.c.thread).having(func.count().filter(or_(unfinished, lately, still_open)) == 0)
        rows = self._database.read(query.where(runs.c.thread == only) if only else query)
        return [QuietThread(row["thread"], row["count"], bool(row["traced"])) for row in rows]

    def holds_a_refusal(self, thread: str) -> bool:
        """A rejected or undone proposal about a note must outlive its audit, or it would be made again."""
        refused = actions.c.status.in_((ActionStatus.REJECTED, ActionStatus.UNDONE))
        top = func.coalesce(runs.c.top_run, runs.c.id)
        tops = [row["top"] for row in self._database.read(select(top.label("top")).where(runs.c.thread == thread))]
        family = select(runs.c.id).where(or_(runs.c.id.in_(tops), runs.c.top_run.in_(tops)))
        query = select(actions.c.id).where(actions.c.run.in_(family), refused, actions.c.key.is_not(None))
        return bool(self._database.read(query.limit(1)))

    def drop_trace(self, thread: str) -> set[str]:
        """Keeps all that the audit, the report and undo read. Returns the prompts' parts, which others may share."""
        trace = (events.c.run.in_(_runs_on(thread)), _TRACE_ONLY)
        parts = self._prompt_parts(select(events.c.data).where(*trace))
        kept = select(events.c.text_ref).where(events.c.run.in_(_runs_on(thread)), ~_TRACE_ONLY)
        for texts in (
            select(events.c.text_ref).where(*trace),
            select(turns.c.messages_ref).where(turns.c.thread == thread),
        ):
            unneeded = contents.c.id.in_(texts.except_(kept))
            self._database.write(contents.delete().where(unneeded))
        lookups = self._database.read(select(events.c.data).where(*trace, events.c.kind == "lookup"))
        own = parts | {row["data"]["found"] for row in lookups}
        self._database.write(contents.delete().where(contents.c.id.in_(own), contents.c.run.in_(_runs_on(thread))))
        self._database.write(events.delete().where(*trace))
        for table in (turns, shown):
            self._database.write(table.delete().where(table.c.thread == thread))
        self._drop_what_reads_returned(thread)
        attached = attachments.c.run.in_(_runs_on(thread))
        for column in attachments.c["name_ref", "text_ref"]:
            self._database.write(contents.delete().where(contents.c.id.in_(select(column).where(attached))))
        self._database.write(attachments.delete().where(attached))
        return parts

    def drop_runs(self, thread: str) -> list[str]:
        """Call it after `drop_trace`. The thread keeps its owner."""
        ids = [row["id"] for row in self._database.read(_runs_on(thread))]
        for table in (events, actions, attachments, contents):
            self._database.write(table.delete().where(table.c.run.in_(_runs_on(thread))))
        self._database.write(runs.delete().where(runs.c.thread == thread))
        return ids

    def drop_unshared(self, parts: Collection[str]) -> None:
        """A running call has stored its prompt's parts before any event names them, so its user's are spared."""
        if not parts:
            return
        running = select(runs.c.user).where(runs.c.status == RunStatus.RUNNING)
        with self._database.transaction():
            for part in set(parts) - self._prompt_parts(select(events.c.data)):
                shared = (contents.c.id == part, contents.c.run.is_(None), contents.c.owner.not_in(running))
                self._database.write(contents.delete().where(*shared))

    def _prompt_parts(self, query: Select[object]) -> set[str]:
        calls = [row["data"] for row in self._database.read(query.where(events.c.kind == "model"))]
        return {part for data in calls for part in (*data.get("prompt", ()), data.get("tools")) if part}

    def _drop_what_reads_returned(self, thread: str) -> None:
        """A playbook's survey stays, since its report is rendered from it."""
        is_no_survey = actions.c.tool.not_in(list(survey_tools()))
        reads = (actions.c.run.in_(_runs_on(thread)), actions.c.level == Level.READ, is_no_survey)
        query = select(actions.c.result_ref, *with_codes_of(actions.c.result_ref, "result")).where(*reads)
        for row in self._database.read(query):
            if result := json_in(row, "result"):
                self._contents.rewrite(row["result_ref"], result | {"data": None})
