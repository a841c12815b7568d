"""Facts about a user, and the profile. Only the user's own words come in here."""

import time
from collections.abc import Sequence
from typing import Any

from memory.fact_patterns import Statement, own_sentences, preferences, statement_in, statements
from memory.search.text import sentences
from memory.store import MemoryStore, clean, dedupe_key, new_id
from state.actions import Action, ActionStatus
from state.config.settings import fingerprint
from state.errors import DeskhandError, UsageError
from state.memories import FORGOTTEN, How, Memory, MemoryTie
from state.runs import Run

LONGEST_ADDED = 2000
THREADS_FOR_PROFILE = 2


def users_words(store: MemoryStore, run: Run, actions: Sequence[Action] | None = None) -> list[str]:
    """A run's goal and the answers to its questions. A job's goal is code's, and a sub-agent's is a model's."""
    actions = store.ledger.actions.of_run(run.id, ActionStatus.DONE) if actions is None else actions
    questions = [each for each in actions if each.kind == "question" and each.status == ActionStatus.DONE]
    answers = [each.remark for each in questions if each.remark and each.decided_by == run.user]
    return answers if run.job or run.parent_run else [run.goal, *answers]


def notes_preferences(store: MemoryStore) -> dict[str, Any]:
    """The notes settings that the profile changes. Of two, the later wins."""
    stated = (sentence for fact in reversed(store.profile()) for sentence in sentences(fact.text))
    return {setting: value for sentence in stated for setting, value in preferences(sentence).items()}


class Facts:
    """Learns, adds and confirms one user's facts."""

    def __init__(self, store: MemoryStore, by: str | None = None) -> None:
        """`by` is who acts, if not the memory's user."""
        self._store = store
        self._by = by or store.user

    def learn(self, run: Run, said: list[str]) -> None:
        for statement in (each for message in said for each in statements(message) if FORGOTTEN not in each.quote):
            with self._store.ledger.transaction():
                if statement.lasting or self._same_as(statement):
                    self._heard(statement, run)
                elif earlier := self._said_elsewhere(statement, run):
                    self._heard(statement, earlier)
                    self._heard(statement, run)

    def check_quote(self, run: Run, quote: str) -> Statement:
        """The whole sentence around a model's quote, so that it cannot cut a "not" away."""
        runs = self._store.ledger.runs.latest(thread=run.thread)
        own = (each for other in runs for message in users_words(self._store, other) for each in own_sentences(message))
        wanted = dedupe_key(quote)
        for sentence in own if wanted else ():
            if wanted in dedupe_key(sentence) and FORGOTTEN not in sentence and not sentence.endswith(("?", "？")):
                return statement_in(sentence) or Statement(sentence)
        raise DeskhandError(
            "The user did not state this in this thread. Quote one sentence of their own, word for word. "
            "A note, a result or a recalled memory is not their word."
        )

    def propose(self, run: Run, quote: str) -> Memory:
        """A proposal replaces nothing and never counts toward the profile."""
        with self._store.ledger.transaction():
            statement = self.check_quote(run, quote)
            fact = self._same_as(statement) or self._new(statement, run)
            self._tie(fact, "proposed", run)
            return fact

    def add(self, text: str, in_place_of: Memory | None = None) -> Memory:
        """Typed by a person, so it counts as confirmed."""
        if not (text := clean(text)):
            raise UsageError("The text is empty. Say what to remember.")
        if len(text) > LONGEST_ADDED:
            raise UsageError(f"A fact has at most {LONGEST_ADDED:,} characters. For longer text, use: memory import")
        # Several sentences may hold several facts, and one new value must not retire the others.
        statement = (statement_in(text) if len(sentences(text)) == 1 else None) or Statement(text)
        with self._store.ledger.transaction():
            same = self._same_as(statement)
            fact = same or self._new(statement, None)
            if same and dedupe_key(same.text) != dedupe_key(text):
                fact = self._new(statement, None)  # The same value in other words, which may say more.
            self._tie(fact, "added", None, in_place_of)
            if in_place_of and in_place_of.number != fact.number:
                self._store.update([fact], attribute=fact.attribute or in_place_of.attribute)
                self._store.update([in_place_of], status="superseded", replaced_by=fact.id)
            return self._make_current(self._store.get(fact.id), in_profile=True)

    def confirm(self, memory: Memory) -> Memory:
        """Put a fact in the profile. A replaced one takes its successor's place; anything else becomes active."""
        with self._store.ledger.transaction():
            self._tie(memory, "confirmed", None)
            if memory.status == "superseded" and (successor := self._store.find(memory.replaced_by or "")):
                self._store.update([successor], status="superseded", replaced_by=memory.id)
            self._store.update([memory], recalled_at=time.time())
            return self._make_current(memory, in_profile=memory.kind == "fact")

    def _heard(self, statement: Statement, run: Run) -> None:
        fact = self._same_as(statement) or self._new(statement, run)
        ties = [tie for tie in self._store.ties(fact) if tie.how == "said"]
        if any(tie.run == run.id for tie in ties):
            return  # A run's memories are saved again after each pause.
        self._tie(fact, "said", run)
        threads = {run.thread, *(tie.thread for tie in ties)}
        self._make_current(fact, in_profile=fact.in_profile or len(threads) >= THREADS_FOR_PROFILE)

    def _make_current(self, memory: Memory, in_profile: bool) -> Memory:
        rivals = self._store.where(kind="fact", attribute=memory.attribute) if memory.attribute else []
        standing = [each for each in rivals if each.number != memory.number and each.status != "superseded"]
        self._store.update(standing, status="superseded", replaced_by=memory.id)
        self._store.update([memory], status="active", replaced_by=None, in_profile=in_profile)
        return self._store.get(memory.id)

    def _same_as(self, statement: Statement) -> Memory | None:
        same = self._store.where(kind="fact", mark=self._store.mark(statement.quote))
        if not same and statement.attribute:
            rivals = self._store.where(kind="fact", attribute=self.attribute(statement))
            same = [each for each in rivals if (old := statement_in(each.text)) and old.value == statement.value]
        return min(same, key=lambda each: each.status != "active", default=None)

    def _said_elsewhere(self, statement: Statement, run: Run) -> Run | None:
        for other in self._store.ledger.runs.that_said(run.user, statement.quote.rstrip(".!。！"), outside=run.thread):
            said = (each for message in users_words(self._store, other) for each in statements(message))
            if not other.dry_run and any(dedupe_key(each.quote) == dedupe_key(statement.quote) for each in said):
                return other
        return None

    def _new(self, statement: Statement, run: Run | None) -> Memory:
        fact = Memory(
            user=self._store.user,
            id=new_id("fact"),
            kind="fact",
            origin="said" if run else "added",
            text=statement.quote,
            attribute=self.attribute(statement),
            thread=run.thread if run else None,
            run=run.id if run else None,
            at=time.time(),
        )
        self._store.keep([fact])
        return self._store.get(fact.id)

    def _tie(self, memory: Memory, how: How, run: Run | None, corrected: Memory | None = None) -> None:
        place = {"thread": run.thread, "run": run.id} if run else {}
        self._store.tie([memory], MemoryTie(how=how, at=time.time(), **place))
        replaces = {"replaces": corrected.id} if corrected else {}
        self._store.audit("corrected" if corrected else how, self._by, place.get("run"), memory=memory.id, **replaces)

    def attribute(self, statement: Statement | None) -> str | None:
        return fingerprint(self._store.user, statement.attribute) if statement and statement.attribute else None
