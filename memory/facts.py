"""Facts about a user, and the profile. Only the user's own words come in here."""

import time
from collections.abc import Sequence
from typing import Any

from memory.fact_patterns import Statement, preferences, statement_in, statements, statements_in
from memory.quotes import find_quote
from memory.search.text import key_terms, sentences
from memory.statements.contradiction import contradicts
from memory.statements.parts import STATING, Part, parts_of
from memory.store import MemoryStore, clean, dedupe_key, new_id
from state.actions import Action, ActionStatus
from state.config.settings import fingerprint
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.memories import FORGOTTEN, How, Memory, MemoryTie
from state.runs import Run

LONGEST_ADDED = 2000
THREADS_FOR_PROFILE = 2


def users_words(store: MemoryStore, run: Run, actions: Sequence[Action] | None = None) -> list[str]:
    """A run's goal and the answers to its questions. The goal of a job, a sub-agent or a client is not theirs."""
    actions = store.ledger.actions.of_run(run.id, ActionStatus.DONE) if actions is None else actions
    questions = [each for each in actions if each.kind == "question" and each.status == ActionStatus.DONE]
    answers = [each.remark for each in questions if each.remark and each.decided_by == run.user]
    return [run.goal, *answers] if run.goal_source == "user" else answers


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
        for part in (each for message in said for each in parts_of(message) if FORGOTTEN not in each.text):
            for statement in statements_in(part) or self._denial_in(part, run):
                with self._store.ledger.transaction():
                    if statement.lasting or self._same_as(statement) or self._denial_in(part, run):
                        self._heard(statement, run)
                    elif earlier := self._said_elsewhere(statement, run):
                        self._heard(statement, earlier)
                        self._heard(statement, run)

    def hear(self, run: Run, sentence: str) -> Memory:
        """Store one of the user's sentences that the caller has found to be lasting."""
        with self._store.ledger.transaction():
            return self._heard(Statement(sentence), run)

    def check_quote(self, run: Run, quote: str) -> tuple[Statement, Run]:
        """The user's whole statement around a model's quote, and the run in which they made it."""
        if run.parent_run:
            raise DeskhandError(msg("This goal was written by another desk, not by the user. Leave it to that desk."))
        if run.client:
            raise DeskhandError(
                msg("Deskhand has not heard the user say this. They can add it with: deskhand memory add")
            )
        runs = self._store.ledger.runs.latest(thread=run.thread)
        said = [(other, message) for other in runs for message in users_words(self._store, other)]
        at, part = find_quote(quote, [message for _, message in said])
        told = statements_in(part)
        chosen = [each for each in told if dedupe_key(quote) in dedupe_key(each.quote)] or told
        return (chosen[0] if chosen else Statement(part.text)), said[at][0]

    def propose(self, run: Run, quote: str) -> Memory:
        """A proposal replaces nothing and never counts toward the profile."""
        with self._store.ledger.transaction():
            statement, source = self.check_quote(run, quote)
            fact = self._same_as(statement) or self._new(statement, source)
            if fact.status == "superseded" and source.id != run.id:
                raise DeskhandError(msg("The user said this, but has since said otherwise."))
            if source.id != run.id:  # So that it is forgotten with the episode that told it.
                self._store.tie([fact], MemoryTie(how="proposed", thread=source.thread, run=source.id, at=fact.at))
            self._tie(fact, "proposed", run)
            return fact

    def add(self, text: str, in_place_of: Memory | None = None) -> Memory:
        """Typed by a person, so it counts as confirmed."""
        if not (text := clean(text)):
            raise UsageError(msg("The text is empty. Say what to remember."))
        if len(text) > LONGEST_ADDED:
            raise UsageError(
                msg("A fact has at most {limit:,} characters. For longer text, use: memory import", limit=LONGEST_ADDED)
            )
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

    def _heard(self, statement: Statement, run: Run) -> Memory:
        fact = self._same_as(statement) or self._new(statement, run)
        ties = [tie for tie in self._store.ties(fact) if tie.how == "said"]
        if any(tie.run == run.id for tie in ties):
            return fact  # A run's memories are saved again after each pause.
        if self._has_later_word(fact, run):
            self._store.update([fact], at=time.time())
        self._tie(fact, "said", run)
        threads = {run.thread, *(tie.thread for tie in ties)}
        return self._make_current(fact, in_profile=fact.in_profile or len(threads) >= THREADS_FOR_PROFILE)

    def _make_current(self, memory: Memory, in_profile: bool) -> Memory:
        rivals = self._store.where(kind="fact", attribute=memory.attribute) if memory.attribute else []
        rivals += self._denied_by(memory.text) if memory.kind == "fact" else []
        standing = [each for each in rivals if each.number != memory.number and each.status != "superseded"]
        self._store.update(standing, status="superseded", replaced_by=memory.id)
        self._store.update([memory], status="active", replaced_by=None, in_profile=in_profile)
        return self._store.get(memory.id)

    def _denial_in(self, part: Part, run: Run) -> list[Statement]:
        """Any statement counts if it denies an earlier fact. A run that is resumed or undone may find later ones."""
        denied = self._denied_by(part.text) if part.role in STATING else []
        return [Statement(part.text)] if any(fact.at < run.started_at for fact in denied) else []

    def _denied_by(self, statement: str) -> list[Memory]:
        return [fact for fact in self._store.where(kind="fact", status="active") if contradicts(statement, fact.text)]

    def _has_later_word(self, fact: Memory, run: Run) -> bool:
        """Facts are shown in order of time, so one that is said again must follow what was said of it meanwhile."""
        if fact.run == run.id:
            return False
        later = (each for each in self._store.where(kind="fact", status="active") if each.at > fact.at)
        return any(key_terms(each.text) & key_terms(fact.text) for each in later)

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
