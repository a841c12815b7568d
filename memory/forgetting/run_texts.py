"""Works out what the stored texts of a user's runs become when a memory is forgotten."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from sqlalchemy import RowMapping

from ledger.maintenance.erasure import UserTexts
from memory.forgetting.derivation import runs_that_saw
from memory.forgetting.model_text import ModelText, stems, without_signed_reasoning
from memory.forgetting.redaction import NOTE_PLACES, Redactor, own_words
from memory.search.text import key_terms, shares_words
from memory.store import RECEIPTS
from state.actions import ActionStatus
from state.memories import FORGOTTEN
from state.playbooks import survey_tools
from state.runs import Run, RunStatus
from state.text.chinese import CJK

_UNDOABLE = (ActionStatus.STARTED, ActionStatus.DONE)
_CJK = re.compile(f"[{CJK}]")
_MESSAGES = '[{"role":'


class RunTexts:
    """Rewrites the texts of a user's runs.

    What a model wrote from the memory goes whole; from all other text, the memory's words are redacted.
    """

    def __init__(
        self,
        texts: UserTexts,
        runs: Sequence[Run],
        words: Sequence[str],
        shown: Collection[str],
        about: Collection[str],
        every_reply: bool,
    ) -> None:
        """`shown` are the runs that were given the memory, and `about` those that told or recalled it."""
        self._texts, self._words = texts, words
        self._pieces, self._senders, self._actions = texts.all(), texts.prompt_parts(), texts.actions()
        self._asked = {run.id: run for run in runs if not run.job}
        self._exact, whole = Redactor(words), " ".join(words)
        self._holding = {piece["id"] for piece in self._pieces if self._exact.is_in(piece["text"])}
        holders = {run for piece in self._pieces if piece["id"] in self._holding for run in self._runs_of(piece)}
        holders.update(run for piece in self._holding for run in self._senders.get(piece, ()))
        readers = self._readers()
        self.saw = runs_that_saw(runs, {*shown, *holders}, readers)
        # A run that merely has the same "Thank you" in it took nothing from the memory.
        derived = self.saw if key_terms(whole) else runs_that_saw(runs, shown, readers)
        asked = [run for run in self._asked.values() if run.id in derived]
        self._about = {*about, *(run.id for run in asked if shares_words(key_terms(run.goal), whole))}
        # Every run has the profile, and most take nothing from it. Only there do the words decide.
        signs = runs_that_saw(runs, about, readers) | self._about | self._may_show(whole, asked)
        related = {run.id for run in asked} & signs
        self._derived = {run.id for run in asked} if every_reply else related
        answered = [run.id for run in asked if run.answer not in ("", FORGOTTEN) and run.ending != RunStatus.FAILED]
        self.replies = [run for run in answered if run in self._derived]
        self.unrelated_replies = [run for run in answered if run not in self._derived]
        # A run that keeps its own text may still quote these.
        quoted = [run.answer for run in asked if run.id in (self._about if every_reply else related)]
        self._loose = Redactor(words, quoted)
        self._goals = {
            run.id: self._loose.redact(run.goal, echoes=run.id in self.saw)
            for run in self._asked.values()
            if run.goal_source == "user"
        }
        # Where the memory was the subject, a word that the user said nowhere else came from it.
        self._close = Redactor(words, quoted, own_words(words, self._goals.values()))

    def episode(self, text: str, run: str) -> str:
        said, mark, receipts = text.partition(RECEIPTS)
        receipts = self._model_text[run].receipts(receipts) if run in self._derived else receipts
        return self._redact(said + mark + receipts, {run})

    def _redact(self, text: str, runs: set[str]) -> str:
        return (self._close if runs & self._about else self._loose).redact(text, echoes=bool(runs & self.saw))

    def rewritten(self) -> tuple[dict[str, str], set[str]]:
        """The new text of each piece that changes, and the runs that these belong to."""
        blanked, kept_in_moves = self._blanked(), self._kept_in_moves()
        new: dict[str, str] = {}
        touched: set[str] = set()
        for piece in self._pieces:
            reference, runs = piece["id"], self._runs_of(piece)
            if reference in kept_in_moves:
                text = self._exact.redact(piece["text"], echoes=False, kept=kept_in_moves[reference])
            elif reference in self._holding or runs & self.saw:
                text = self._redact(blanked.get(reference, piece["text"]), runs)
            else:
                continue
            if text != piece["text"]:
                new[reference] = text
                touched |= runs
        return new, touched

    def kept_for_undo(self, new: dict[str, str]) -> list[str]:
        """The moves of notes that still have the words, once the pieces are `new`."""
        calls = {each["id"]: new.get(each["id"], each["text"]) for each in self._pieces if each["id"] in self._holding}
        moves = (row for row in self._actions if row["scope"] and row["status"] in _UNDOABLE)
        return [row["id"] for row in moves if self._exact.is_in(calls.get(row["call_ref"], ""))]

    def _may_show(self, text: str, runs: Sequence[Run]) -> set[str]:
        """The runs in which the model used any word of the text, or answered in a script that cannot be compared."""
        own, ids, calls = stems(text), {run.id for run in runs}, {row["call_ref"] for row in self._actions}
        written = (each for each in self._pieces if each["source"] == "model" or each["id"] in calls)
        found = {each["run"] for each in written if each["run"] in ids and not own.isdisjoint(stems(each["text"]))}
        is_unspaced = bool(_CJK.search(text))
        return found | {
            run.id for run in runs if run.answer not in ("", FORGOTTEN) and bool(_CJK.search(run.answer)) != is_unspaced
        }

    def _runs_of(self, piece: RowMapping) -> set[str]:
        return {piece["run"]} if piece["run"] else self._senders.get(piece["id"], set())

    def _readers(self) -> dict[str, set[str]]:
        readers: dict[str, set[str]] = defaultdict(set)
        for piece in self._pieces:
            if piece["run"]:
                readers[piece["run"]].update(self._senders.get(piece["id"], ()))
        return readers

    def _blanked(self) -> dict[str, str]:
        stored = {piece["id"]: piece["text"] for piece in self._pieces}
        new: dict[str, str] = {}
        actions: set[str] = set()
        for row in self._actions:
            if row["run"] not in self._derived or _is_about_notes(row):
                continue
            model, call, result = self._model_text[row["run"]], row["call_ref"], row["result_ref"]
            new[call] = model.call(stored[call])
            if result in stored:
                new[result] = model.result(stored[result], row["tool"], new[call] != stored[call])
            if row["kind"] == "handover" and row["remark_ref"] in stored:  # Staff's reply.
                new[row["remark_ref"]] = model.prose(stored[row["remark_ref"]])
            if any(new.get(each) != stored.get(each) for each in (call, result)):
                actions.add(row["id"])
        kinds = self._texts.event_kinds()
        for piece in self._pieces:
            if runs := self._runs_of(piece) & self._derived:
                model, text, kind = self._model_text[min(runs)], piece["text"], kinds.get(piece["id"])
                if kind == "plan" or (kind == "end" and piece["source"] == "model"):
                    new[piece["id"]] = model.prose(text)
                elif edit := {"request": model.goal, "model": model.reply, "lookup": model.arguments}.get(kind or ""):
                    new[piece["id"]] = text if piece["source"] == "user" else edit(text)
                elif text.startswith(_MESSAGES) and piece["source"] != "user":
                    new[piece["id"]] = model.messages(text, piece["source"], actions)
        for piece in self._pieces:
            if piece["text"].startswith(_MESSAGES) and piece["source"] != "user" and self._runs_of(piece) & self.saw:
                new[piece["id"]] = without_signed_reasoning(new.get(piece["id"], piece["text"]))
        return new

    @cached_property
    def _model_text(self) -> dict[str, ModelText]:
        """For each derived run. A sub-agent shares that of the thread on which the user spoke."""
        distinctive = stems(" ".join(self._words)) - stems(" ".join(self._goals.values()))
        said: dict[str, list[str]] = defaultdict(list)
        for run, goal in self._goals.items():
            said[self._asked[run].thread].append(goal)
        tops = {run: self._asked.get(self._asked[run].top_run or run, self._asked[run]).thread for run in self._derived}
        by_thread = {thread: ModelText("\n".join(said[thread]), distinctive) for thread in set(tops.values())}
        return {run: by_thread[thread] for run, thread in tops.items()}

    def _kept_in_moves(self) -> dict[str, frozenset[str]]:
        """The pieces that are about the user's notes, each with the keys that must stay as they are."""
        # A survey that names private notes is stored apart from its result.
        kept = {piece["id"]: NOTE_PLACES for piece in self._pieces if piece["text"].startswith('{"findings":')}
        for row in filter(_is_about_notes, self._actions):
            # A move that was made is undone by its exact change, which is a part of the note.
            kept[row["call_ref"]] = NOTE_PLACES | {"change"} if row["status"] in _UNDOABLE else NOTE_PLACES
            kept[row["result_ref"]] = NOTE_PLACES
        return kept


def _is_about_notes(action: RowMapping) -> bool:
    return bool(action["scope"]) or action["tool"] in survey_tools()
