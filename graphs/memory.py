"""The memory service, which the command line and the console call."""

import shutil
from contextlib import ExitStack
from typing import TYPE_CHECKING

from graphs.service import RunService
from ledger.ledger import Ledger
from ledger.maintenance.erasure import UserTexts, drop_checkpoints, purge_old_copies, threads_holding
from memory.compaction import compact, compact_if_due
from memory.facts import Facts
from memory.forgetting.erasure import Erasure
from memory.search.paths import IndexLocation
from memory.store import MemoryStore, is_stated
from state.config.settings import Settings
from state.errors import NotAllowedError
from state.i18n import msg
from state.memories import (
    CompactionResult,
    ForgetPlan,
    FoundMemory,
    Kind,
    Memory,
    MemoryHistory,
    MemorySource,
    MemoryView,
    SavedMemory,
)
from state.report import moment
from state.runs import Person
from tools.approvals.withdrawal import check_may_withdraw, withdraw

if TYPE_CHECKING:
    from graphs.memory_rules import MemoryRules
    from graphs.user_files import UserFiles
    from memory.import_export import ImportResult
    from memory.retriever import Retriever

_WITHDRAWN = msg("It carried text that the user asked to forget.")


class MemoryService:
    """Lists, searches, adds and forgets one user's memories, on behalf of one person."""

    def __init__(self, settings: Settings, ledger: Ledger, person: Person, user: str | None = None) -> None:
        """Only the owner may name another user."""
        if user and not person.may_see(user):
            raise NotAllowedError(msg("{name} may not use the memory of {user}.", name=person.name, user=user))
        self._settings, self._ledger, self._person = settings, ledger, person
        self._store = MemoryStore(ledger, user or person.name)
        self._facts = Facts(self._store, by=person.name)

    def listing(
        self, kind: Kind | None = None, profile: bool = False, everything: bool = False, limit: int | None = None
    ) -> list[MemoryView]:
        """Newest first. `everything` adds what was replaced, merged or archived."""
        wanted = {"kind": kind, "in_profile": profile, "status": None if everything else "active"}
        return [MemoryView.of(each) for each in self._store.where(limit, **{k: v for k, v in wanted.items() if v})]

    def retriever(self, archived: bool = False) -> "Retriever":
        from memory.retriever import retriever_for

        return retriever_for(self._settings, self._store, archived)

    def search(self, query: str, limit: int = 10, archived: bool = False) -> list[FoundMemory]:
        hits = self.retriever(archived).search(query, limit)
        return [
            FoundMemory.model_construct(**dict(MemoryView.of(memory)), score=round(score, 3)) for memory, score in hits
        ]

    def why(self, memory: str) -> MemoryHistory:
        found = self._store.get(memory)
        ties = self._store.ties(found)
        told = [
            MemorySource(**dict(tie) | {"at": moment(tie.at)}) for tie in ties if tie.how not in ("recalled", "profile")
        ]
        if found.kind != "fact" or found.origin == "imported":
            told.insert(0, MemorySource(how=found.origin, thread=found.thread, run=found.run, at=moment(found.at)))
        is_a_rule = is_stated(found) and found.status == "active"
        return MemoryHistory(
            **dict(self._kept(found)) | {"rule_notice": self._rules().notice(found) if is_a_rule else None},
            sources=told,
            recalled_in=list(dict.fromkeys(tie.run for tie in ties if tie.how == "recalled" and tie.run)),
        )

    def told_in(self, run: str) -> list[SavedMemory]:
        return [self._kept(fact) for fact in self._store.told_in(run)]

    def add(self, text: str) -> SavedMemory:
        return self._stated(self._facts.add(text))

    def confirm(self, memory: str) -> SavedMemory:
        return self._stated(self._facts.confirm(self._store.get(memory)))

    def correct(self, memory: str, text: str) -> SavedMemory:
        return self._stated(self._facts.add(text, in_place_of=self._store.get(memory)))

    def import_lines(self, content: str, source: str, confirm: bool = False) -> "ImportResult":
        from memory.import_export import import_lines

        return import_lines(self._store, content, source, confirm, by=self._person.name)

    def export(self) -> list[MemoryView]:
        """In the order of storing, which is a conversation's order."""
        return [MemoryView.of(memory) for memory in sorted(self._store.where(), key=lambda memory: memory.number)]

    def compact(self) -> CompactionResult:
        self.finish_erasure()
        return compact(self._store, by=self._person.name)

    def run_upkeep(self) -> None:
        self.finish_erasure()
        compact_if_due(self._store)

    def preview(self, memory: str | None, every_reply: bool = False) -> ForgetPlan:
        """What `forget` would do. No memory means all of the user."""
        return self._preview(Erasure(self._store, memory, every_reply))

    def forget(self, memory: str | None, every_reply: bool = False) -> ForgetPlan:
        """It waits for the user's runs that are in flight, since they may hold the text."""
        locked: list[str] = []
        preview, rules = None, self._rules()  # Erasing a user erases where their rules are.
        while preview is None:
            preview = self._erase(memory, every_reply, locked)
        self.finish_erasure()
        rules.drop_outdated()
        if memory is None:
            self._files().delete_orphans()
        if preview.threads:
            runs = RunService(self._settings)
            for thread in preview.threads:
                runs.renew_checkpoint(thread)
        return preview.model_copy(update={"done": True})

    def finish_erasure(self) -> None:
        """Clear the files of what the ledger has dropped. After a crash, the next call does it."""
        state = self._store.state()
        if not state or not state["erasing"]:
            return
        memories, archive = (
            IndexLocation(kind, self._store.user).folder(self._settings) for kind in ("memories", "archive")
        )
        if archive.exists():
            self.retriever(archived=True).index.dense.purge()  # A Chroma server holds vectors outside the folder.
        shutil.rmtree(archive, ignore_errors=True)
        if memories.exists():
            self.retriever().index.dense.purge()
        purge_old_copies(self._settings)
        self._store.set_state(erasing=False)

    def _files(self) -> "UserFiles":
        from graphs.user_files import UserFiles

        return UserFiles(self._settings, self._ledger, self._store.user)

    def _rules(self) -> "MemoryRules":
        from graphs.memory_rules import MemoryRules

        return MemoryRules(self._settings, self._ledger, self._store.user)

    def _stated(self, memory: Memory) -> SavedMemory:
        if memory.kind != "fact":
            return self._kept(memory)
        rules = self._rules()
        rules.follow(memory)
        return self._kept(memory).model_copy(update={"rule_notice": rules.notice(memory)})

    def _kept(self, memory: Memory) -> SavedMemory:
        return SavedMemory(
            **dict(MemoryView.of(memory)),
            replaces=[MemoryView.of(old) for old in self._store.where(replaced_by=memory.id)],
        )

    def _erase(self, memory: str | None, every_reply: bool, locked: list[str]) -> ForgetPlan | None:
        """None if a thread that holds the text is advancing. It is added to `locked`, for the next try to wait on."""
        locks = self._ledger.locks
        with ExitStack() as held:
            for thread in locked:
                held.enter_context(locks.hold("thread", thread))
            if memory is None:
                held.enter_context(self._files().libraries_held())
            with self._ledger.transaction():
                erasure = Erasure(self._store, memory, every_reply)
                preview = self._preview(erasure)
                busy = [each for each in preview.threads if each in locked or locks.is_held("thread", each)]
                if not set(busy) <= set(locked):
                    locked[:] = busy
                    return None
                check_may_withdraw(self._ledger, self._settings.config, self._person, erasure.open_actions())
                drop_checkpoints(self._settings, preview.threads)  # First: runs do without them if the rest fails.
                if memory is None:
                    self._files().delete()
                self._withdraw(preview.withdrawn)
                erasure.apply(by=self._person.name)
        return preview

    def _withdraw(self, actions: list[str]) -> None:
        """Last first, so that none of them has been cancelled along with an earlier call of its turn."""
        for action in sorted(self._ledger.actions.by_id(actions).values(), key=lambda each: -each.position):
            withdraw(self._ledger, action, _WITHDRAWN)

    def _preview(self, erasure: Erasure) -> ForgetPlan:
        """A message that started no run is in a checkpoint only."""
        preview = erasure.preview()
        holding = {thread for words in erasure.words for thread in threads_holding(self._settings, words)}
        own = UserTexts(self._ledger.database, self._store.user).threads()
        threads = [each for each in own if each in holding.union(preview.threads)]
        return preview.model_copy(update={"threads": threads, "rules": self._rules().made_from(preview.forgotten)})
