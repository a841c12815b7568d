"""Pages of runs, of a trace and of the audit. Each reads only the rows that it shows."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sqlalchemy import ColumnElement, Text, bindparam, cast, func, or_, select

from ledger.ledger import Ledger
from ledger.queries.text_index import LAST_ERASURE, Word
from ledger.schema import actions, events, runs, threads, users
from ledger.tables.action_queries import on_thread
from ledger.tables.contents import text_of
from ledger.tables.events import AUDITED
from state.actions import HAND_OVER, RUNNABLE, Action, ActionStatus, Level
from state.playbooks import survey_tools
from state.runs import Event, Run, RunStatus

RECENT_SECONDS = 14 * 86_400
_OF_RUN = events.c.run == bindparam("run")
_NODES = select(events.c.name).where(_OF_RUN, events.c.kind == "node").order_by(events.c.at)
_IS_SURVEY = actions.c.tool.concat("").in_(list(survey_tools()))
_SURVEYS = select(actions.c.id).where(actions.c.run == bindparam("run"), _IS_SURVEY).limit(1)
_LAST_EVENT = select(func.max(events.c.id).label("id"))
_WAITING = (
    select(runs.c.user, cast(actions.c.approvers, Text).label("approvers"), func.count())
    .join_from(actions, runs)
    .where(actions.c.status == ActionStatus.WAITING)
    .group_by(runs.c.user, cast(actions.c.approvers, Text))
)


Span = tuple[float | None, float | None]  # From the first moment, and before the second.


def _holds(word: Word, *texts: ColumnElement[str]) -> ColumnElement[bool]:
    return or_(*(text.icontains(word.text, autoescape=True) for text in texts))


def _within(moment: ColumnElement[float], span: Span) -> list[ColumnElement[bool]]:
    since, until = span
    return [*([] if since is None else [moment >= since]), *([] if until is None else [moment < until])]


def _run_holds(word: Word) -> list[ColumnElement[bool]]:
    """In its id, goal or answer, or in the name of a note that it or a sub-agent moved or asked about."""
    member = runs.alias()
    family = select(member.c.id).where(or_(member.c.id == runs.c.id, member.c.top_run == runs.c.id)).correlate(runs)
    names = _holds(word, actions.c.subject, text_of(actions.c.result_ref, "result"))
    about_note = select(actions.c.id).where(
        actions.c.run.in_(family), actions.c.scope.is_not(None), actions.c.subject.is_not(None), names
    )
    said = _holds(word, runs.c.id, text_of(runs.c.goal_ref, "goal"), text_of(runs.c.answer_ref, "answer"))
    if word.events is None:
        return [said | about_note.exists()]
    proposed = select(func.coalesce(member.c.top_run, member.c.id)).where(
        member.c.id.in_(select(events.c.run).where(events.c.id.in_(word.events)))
    )
    return [runs.c.id.in_(proposed), said | about_note.exists()]


class Listings:
    """The paged queries behind the console's and the command line's lists."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._read = ledger.database.read

    def runs(
        self,
        *,
        statuses: Sequence[str],
        desk: str,
        user: str,
        words: Sequence[Word],
        span: Span,
        before: float | None,
        limit: int,
    ) -> list[Run]:
        wanted = [*_within(runs.c.started_at, span), *_within(runs.c.started_at, (None, before))]
        wanted.append(runs.c.parent_run.is_(None))  # A sub-agent is reached from its caller.
        if user:
            wanted.append(runs.c.user == user)
        if desk:
            below = runs.alias()
            sent_there = select(below.c.id).where(below.c.top_run == runs.c.id, below.c.desk.concat("") == desk)
            wanted.append((runs.c.desk == desk) | sent_there.exists())
        if statuses:
            wanted.append(runs.c.status.in_(statuses))
        return self._ledger.runs.where(*wanted, *(each for word in words for each in _run_holds(word)), limit=limit)

    def latest_of_threads(
        self, desks: Sequence[str], limit: int, user: str | None = None, status: RunStatus | None = None
    ) -> list[Run]:
        """The last message of each conversation that is now at one of these desks, or was routed to one.

        With `user`, it is that user's own messages.
        """
        later = runs.alias()
        moved_on = select(later.c.id).where(later.c.thread == runs.c.thread, later.c.started_at > runs.c.started_at)
        is_typed, is_routed = runs.c.parent_run.is_(None), runs.c.parent_run == runs.c.top_run
        wanted = [runs.c.desk.in_(desks), runs.c.client.is_(None), runs.c.job.is_(None), ~moved_on.exists()]
        wanted += [is_typed, runs.c.user == user] if user else [is_typed | is_routed]
        return self._ledger.runs.where(*wanted, *([runs.c.status == status] if status else []), limit=limit)

    def unfinished(self, user: str) -> list[tuple[Run, int]]:
        """Jobs that have not paused or ended, and any run with writes that are allowed and not done, with how many."""
        top = func.coalesce(runs.c.top_run, runs.c.id).label("top")
        allowed = select(top, func.count()).join_from(actions, runs).group_by(top)
        allowed = allowed.where(actions.c.status.in_(RUNNABLE), actions.c.level != Level.READ)
        counts = {row["top"]: row["count"] for row in self._read(allowed)}
        is_open_job = (runs.c.status == RunStatus.RUNNING) & runs.c.job.is_not(None)
        found = self._ledger.runs.where(is_open_job | runs.c.id.in_(counts), *([runs.c.user == user] if user else []))
        return [(run, counts.get(run.id, 0)) for run in found]

    def decided_by(self, user: str, limit: int) -> list[Action]:
        """The actions that the user decided or edited in the last weeks, latest first."""
        is_recent = (events.c.kind.in_(("decision", "closed")), events.c.at > time.time() - RECENT_SECONDS)
        query = select(events.c.action).join_from(events, actions, actions.c.id == events.c.action)
        query = query.where(*is_recent, actions.c.decided_by == user).order_by(events.c.id.desc()).limit(limit)
        ids = list(dict.fromkeys(row["action"] for row in self._read(query)))
        return list(map(self._ledger.actions.by_id(ids).__getitem__, ids))

    def trace(self, family: Sequence[str], offset: int, limit: int) -> list[Event]:
        order = (events.c.at, events.c.kind, events.c.name, events.c.step, events.c.id)  # As in ix_events_trace.
        page = select(events.c.id).where(events.c.run.in_(family)).order_by(*order).offset(offset).limit(limit)
        return sorted(self._ledger.events.find(events.c.id.in_(page)), key=lambda event: (event.at, event.id))

    def offset_of(self, family: Sequence[str], *, step: int = 0, action: str | None = None) -> int:
        """How many rows of the trace come before an action's first, or that of a step of the family's first run."""
        of_family = events.c.run.in_(family)
        wanted = events.c.action == action if action else (events.c.step >= step) & (events.c.run == family[0])
        begins = select(func.min(events.c.at)).where(of_family, wanted).scalar_subquery()
        return int(self._read(select(func.count()).where(of_family, events.c.at < begins))[0]["count"])

    def of_step(self, run: str, step: int, kinds: Sequence[str]) -> list[Event]:
        return self._ledger.events.find(events.c.run == run, events.c.step == step, _is_among(kinds))[::-1]

    def plan_at(self, run: str, step: int) -> str:
        """A plan is recorded when it changes, so this is the last one up to that step."""
        planned = self._ledger.events.find(events.c.run == run, events.c.step <= step, _is_among(["plan"]), limit=1)
        return planned[0].text if planned else ""

    def results_holding(self, thread: str, text: str, before: float) -> list[str]:
        """The ids of a thread's answered questions, then of its calls, whose stored result has the text."""
        is_question = actions.c.kind.in_(("question", "handover"))
        query = select(actions.c.id).where(
            on_thread(thread),
            actions.c.status == ActionStatus.DONE,
            actions.c.started_at <= before,
            or_(is_question, ~actions.c.internal),
            text_of(actions.c.result_ref, "result").icontains(text, autoescape=True),
        )
        return [row["id"] for row in self._read(query.order_by(is_question.desc(), actions.c.started_at.desc()))]

    def has_surveyed(self, run: str) -> bool:
        return bool(self._read(_SURVEYS, {"run": run}))

    def users(self) -> list[str]:
        """Those with a token, and those whom the command line has acted as."""
        return sorted(row["name"] for row in self._read(select(users.c.name).union(select(threads.c.owner))))

    def path(self, run: str) -> tuple[Counter[tuple[str, str]], str | None]:
        """How often the run went from each node to each other, and the last one that it left."""
        with self._ledger.database.engine.connect() as connection:
            names = connection.execute(_NODES, {"run": run}).scalars().all()
        return Counter(pairwise(["start", *names])), names[-1] if names else None

    def audit(
        self, *, viewer: str, user: str, kind: str, words: Sequence[Word], span: Span, before: int | None, limit: int
    ) -> list[Event]:
        """Newest first. A `viewer` sees what happened in their runs and memory, and what they did in others'."""
        wanted = [_is_among([each for each in AUDITED if kind in ("", each)]), *_within(events.c.at, span)]
        if viewer:
            in_own_run = events.c.run.in_(select(runs.c.id).where(runs.c.user == viewer))
            in_own_memory = (events.c.kind == "memory") & (events.c.data["of"].as_string() == viewer)
            wanted.append(or_(events.c.user == viewer, in_own_run, in_own_memory))
        if user:
            wanted.append(events.c.user == user)
        if before is not None:
            wanted.append(events.c.id < before)
        # A search must not tell what a row withholds.
        readable = [actions.c.id == events.c.action, *([actions.c.tool != HAND_OVER] if viewer else [])]
        call = select(text_of(actions.c.call_ref, "call")).where(*readable).scalar_subquery()
        own = (events.c.name, events.c.user, events.c.run, events.c.action, events.c.data["status"].as_string())
        for word in words:
            wanted += [] if word.events is None else [events.c.id.in_(word.events)]
            wanted.append(_holds(word, *own, text_of(events.c.text_ref, "text"), call))
        return self._ledger.events.find(*wanted, limit=limit)

    def last_event(self) -> int:
        return int(self._read(_LAST_EVENT)[0]["id"] or 0)

    def last_erasure(self) -> float:
        """When text was last forgotten or pruned."""
        return float(self._read(LAST_ERASURE)[0]["at"] or 0)

    def waiting_counts(self) -> list[tuple[str, list[str], int]]:
        """For each requester and list of approvers, how many actions wait."""
        return [(row["user"], json.loads(row["approvers"]), row["count"]) for row in self._read(_WAITING)]


def _is_among(kinds: Sequence[str]) -> ColumnElement[bool]:
    # The empty suffix keeps the database off the index on kind, where it would read every row of those kinds.
    return events.c.kind.concat("").in_(kinds)
