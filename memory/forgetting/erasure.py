"""Works out all that goes with a memory, and takes it out of the ledger."""

from ledger.maintenance.erasure import UserTexts
from memory.compaction import digest_id
from memory.forgetting.derivation import memories_to_erase
from memory.forgetting.redaction import Redactor
from memory.forgetting.run_texts import RunTexts
from memory.store import RECEIPTS, MemoryStore
from state.actions import OPEN, UNSTARTED, Action, ActionStatus
from state.i18n import msg
from state.memories import FORGOTTEN, ForgetPlan, Memory, MemoryView
from state.text.tokenizer import terms

_CUT_OFF = msg("It was cut off, and cannot be tried again, since it carried text that the user asked to forget.")


class Erasure:
    """The plan for erasing a memory. Make it and apply it in one transaction, with its threads' locks held."""

    def __init__(self, store: MemoryStore, memory: str | None, every_reply: bool = False) -> None:
        """With no memory, it erases the user."""
        self._store = store
        self._texts = UserTexts(store.ledger.database, store.user)
        self._runs = store.ledger.runs.latest(user=store.user)
        self._whole_user = memory is None
        self._reworded: dict[int, tuple[Memory, str]] = {}
        self._redacted: dict[str, str] = {}
        self._details: dict[str, list[str]] = {}
        self.words: list[str] = []
        if memory is None:
            self._gone, self._touched = store.where(), {run.id for run in self._runs}
        else:
            self._plan(store.get(memory), every_reply)
        self._carriers = [row for row in self._texts.actions() if self._whole_user or row["call_ref"] in self._redacted]

    def preview(self) -> ForgetPlan:
        threads = {run.thread for run in self._runs if run.id in self._touched}
        # Staff are still needed, even without their briefing.
        unrun = (row for row in self._carriers if self._whole_user or row["kind"] != "handover")
        return ForgetPlan(
            user=self._store.user,
            forgotten=[memory.id for memory in self._gone],
            facts=[MemoryView.of(memory) for memory in self._gone if memory.kind == "fact"],
            struck_from=[memory.id for memory, _ in self._reworded.values()],
            runs=[run.id for run in self._runs if run.id in self._touched],
            threads=[thread for thread in self._texts.threads() if self._whole_user or thread in threads],
            withdrawn=[row["id"] for row in unrun if row["status"] in UNSTARTED],
        ).model_copy(update=self._details)

    def open_actions(self) -> list[Action]:
        """Those that it withdraws, or whose call it changes."""
        ids = [row["id"] for row in self._carriers if row["status"] in OPEN]
        return list(self._store.ledger.actions.by_id(ids).values())

    def apply(self, by: str) -> None:
        """The caller has withdrawn the actions that the preview names."""
        store, ledger = self._store, self._store.ledger
        for action in self.open_actions():
            if action.status == ActionStatus.STARTED and action.writes and not action.scope:
                ledger.actions.move(ledger.runs.get(action.run), action, ActionStatus.UNKNOWN, remark=_CUT_OFF)
        store.delete(self._gone)
        if self._whole_user:
            self._texts.erase()
            store.lift_bans()
        else:
            self._texts.rewrite(self._redacted)
            self._texts.drop_attached_bytes(self._touched)
            self._texts.unlink([row["id"] for row in self._carriers])
            for memory, text in self._reworded.values():
                store.reword(memory, text)
            # A digest is written again from what is left, unless it is the very thing to forget.
            banned = [each for each in self._gone if each.kind != "digest" or each is self._gone[0]]
            store.ban([store.mark(memory.text) for memory in banned])
            store.ban([memory.id for memory in banned if memory.origin != "imported"])
            store.ban([store.mark(f"{memory.id} {memory.text}") for memory, _ in self._reworded.values()])
        store.set_state(erasing=True)
        store.audit("erased" if self._whole_user else "forgot", by, memories=len(self._gone))

    def _plan(self, memory: Memory, every_reply: bool) -> None:
        everything = self._store.where()
        self._gone = memories_to_erase(self._store, memory, everything)
        self.words = list(dict.fromkeys(each.text.partition(RECEIPTS)[0] for each in self._gone))
        exact, gone = Redactor(self.words), {each.number for each in self._gone}
        others = [each for each in everything if each.number not in gone]
        staying = [each for each in others if self._stays(each, exact.redact(each.text, echoes=False))]
        texts = self._plan_runs(staying, every_reply)
        self._redacted, self._touched = texts.rewritten()
        self._details = {
            "replies": texts.replies,
            "unrelated_replies": texts.unrelated_replies,
            "kept_for_undo": texts.kept_for_undo(self._redacted),
        }
        months = {digest_id(each.at) for each in self._changed()} - {each.id for each in self._gone}
        self._gone += [digest for digest in everything if digest.kind == "digest" and digest.id in months]

    def _plan_runs(self, staying: list[Memory], every_reply: bool) -> RunTexts:
        """A run that saw the memory may have left words of it in its episode, which further runs then recalled."""
        episodes = {each.run: each for each in staying if each.run and (each.kind, each.origin) == ("episode", "said")}
        shown, about = self._runs_given_it()
        while True:
            texts = RunTexts(self._texts, self._runs, self.words, shown, about, every_reply)
            for run in texts.saw & episodes.keys():
                episode = episodes.pop(run)
                self._reworded.pop(episode.number, None)
                self._stays(episode, texts.episode(episode.text, run))
            shown, about = self._runs_given_it()
            if shown <= texts.saw:
                return texts

    def _runs_given_it(self) -> tuple[set[str], set[str]]:
        """All of them, and those that told or recalled it, as opposed to having it in the profile."""
        ties = [(tie.run, tie.how) for each in self._changed() for tie in self._store.ties(each) if tie.run]
        told = {each.run for each in self._gone if each.run and each.origin == "said"}
        return told | {run for run, _ in ties}, told | {run for run, how in ties if how != "profile"}

    def _changed(self) -> list[Memory]:
        return self._gone + [memory for memory, _ in self._reworded.values()]

    def _stays(self, memory: Memory, text: str) -> bool:
        """Plans to reword or delete it. A fact is a quotation, so it cannot stay with words missing."""
        if text == memory.text:
            return True
        if memory.kind != "episode" or not terms(text.partition(RECEIPTS)[0].replace(FORGOTTEN, "")):
            self._gone.append(memory)
            return False
        self._reworded[memory.number] = memory, text
        return True
