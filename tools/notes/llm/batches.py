"""Asks the model about many notes in few calls, and about none twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from ledger.tables.contents import Content
from provider.errors import ContextOverflow, ProviderError, UnusableReply
from provider.messages import Json, Message, compact_json, estimate_tokens
from provider.model_info import with_server_window
from state.config.secrets import redact
from state.config.settings import fingerprint
from state.model import ModelSettings, Usage
from state.progress import progress_listener
from state.runs import Event
from state.text.prompts import read_prompt
from tools.contract import Context
from tools.execution.model_trace import REUSED, ModelCall

if TYPE_CHECKING:
    from provider.chat import Chat

CALLS_A_BATCH = 3  # At worst, when the JSON has to be asked for again.
LONGEST_REPLY = 4000
MOST_RETRIES = 2
MOST_SETBACKS = 2
SHARE_OF_WINDOW = 0.7  # The rest is for a low estimate and for corrections.


def instructions(name: str, **values: object) -> str:
    return read_prompt(Path(__file__).with_name(f"{name}.md"), **values)


class Entry(BaseModel):
    """Base class of the model's answer about one note."""

    id: int


@dataclass(frozen=True)
class Question:
    """What the model is shown of one note or pair of notes."""

    note: str
    identity: str  # Equal for questions that may share an answer.
    shown: Json
    reply_tokens: int
    others: tuple[str, ...] = ()  # The other notes that it shows.


class Task:
    """One kind of question. The answers to a batch come as `schema`, whose `entries` are each an Entry."""

    title: str
    schema: type[BaseModel]
    instructions: str
    most_in_a_batch = 25
    schema_tokens = 300

    def questions(self, room: int) -> list[Question]:
        """`room` is how many tokens a batch may take, with its reply."""
        raise NotImplementedError

    def message(self, entries: list[Json], room: int) -> Json:
        raise NotImplementedError

    def prompt(self, batch: Sequence[Question], room: int) -> list[Message]:
        entries = [{"id": number, **question.shown} for number, question in enumerate(batch, 1)]
        text = redact(compact_json(self.message(entries, room)))
        return [Message(role="system", content=self.instructions), Message(role="user", content=text)]

    def ask(self, chat: "Chat", prompt: list[Message]) -> tuple[list[Entry], Usage]:
        reply, usage = chat.ask_json(prompt, self.schema)
        return dict(reply)["entries"], usage

    def take(self, note: str, answer: str) -> None:
        """Use one entry, given as JSON, as far as it is sound."""
        raise NotImplementedError


class Batches:
    """Sends a task's questions to the model in batches, and caches the answers."""

    def __init__(self, context: Context, model: ModelSettings, calls: int) -> None:
        self._context, self._ledger = context, context.ledger
        self._model = model.model_copy(update={"max_retries": min(model.max_retries, MOST_RETRIES)})
        self._window = with_server_window(model).context_window
        self._calls_left = calls
        self._setbacks = 0
        self.failure: str | None = None
        self.unanswered: set[str] = set()

    def estimate(self, task: Task) -> tuple[set[str], int]:
        """The notes that would be sent, and about how many tokens that takes."""
        waiting, notes, tokens = task.questions(self._room(task)), set(), 0
        while waiting:
            if batch := self._first_batch(task, waiting):
                notes |= {name for question in batch for name in (question.note, *question.others)}
                tokens += estimate_tokens(task.prompt(batch, self._room(task))) + task.schema_tokens
            waiting = waiting[len(batch) or 1 :]
        return notes, tokens

    def ask(self, task: Task) -> None:
        questions = task.questions(self._room(task))
        reused = {question.identity: self._key(question) for question in questions if self._recall(task, question)}
        waiting = [question for question in questions if question.identity not in reused]
        if reused:
            run = self._context.run
            self._ledger.events.add(
                Event(kind="recall", name=REUSED, run=run.id, user=run.user, data={"answers": reused})
            )
        while waiting and self._may_go_on():
            progress_listener().progress(task.title, len(questions) - len(waiting), len(questions))
            batch = self._first_batch(task, waiting)
            try:
                if batch:
                    self._send(task, batch)
            except ContextOverflow as overflow:
                self._window = min(overflow.window or self._window // 2, int(self._window * 0.75))
                self._set_back(overflow)
                left = {question.note for question in waiting}
                waiting = [question for question in task.questions(self._room(task)) if question.note in left]
                continue
            except ProviderError as error:
                self._set_back(error)
            done, waiting = waiting[: len(batch) or 1], waiting[len(batch) or 1 :]
            self.unanswered |= {question.note for question in done if not self._recall(task, question)}
        self.unanswered |= {question.note for question in waiting}

    def _may_go_on(self) -> bool:
        run = self._context.run
        budget = self._context.settings.desk(run.desk).token_budget
        spent = budget is not None and self._ledger.runs.get(run.id).usage.total_tokens >= budget
        return not (self.failure or spent) and self._calls_left >= CALLS_A_BATCH

    def _set_back(self, error: ProviderError) -> None:
        """An endpoint that is down stays down, while another batch may suit the model better."""
        self._setbacks += 1
        if self._setbacks > MOST_SETBACKS or not isinstance(error, ContextOverflow | UnusableReply):
            self.failure = str(error)

    def _room(self, task: Task) -> int:
        share = min(self._window * SHARE_OF_WINDOW, self._window - (self._model.max_tokens or 0))
        return int(share) - estimate_tokens(task.instructions) - task.schema_tokens

    def _first_batch(self, task: Task, waiting: Sequence[Question]) -> Sequence[Question]:
        """Empty if the first question alone is too long."""
        first, room = waiting[: task.most_in_a_batch], self._room(task)
        room -= estimate_tokens(compact_json(task.message([], room)))
        sent = accumulate(estimate_tokens(compact_json({"id": 10, **question.shown})) for question in first)
        replies = accumulate(question.reply_tokens for question in first)
        longest = self._model.max_tokens or LONGEST_REPLY
        return first[: sum(out + back <= room and back <= longest for out, back in zip(sent, replies, strict=True))]

    def _send(self, task: Task, batch: Sequence[Question]) -> None:
        from provider.chat import Chat

        ledger, run = self._ledger, self._ledger.runs.get(self._context.run.id)
        prompt = task.prompt(batch, self._room(task))
        encoded = compact_json([message.model_dump(exclude_defaults=True) for message in prompt])
        stored, no_tools = (
            ledger.contents.add(encoded, run.user, "tool", run.id),
            ledger.contents.add_once("[]", run.user),
        )
        call = ModelCall(ledger, run, run.step, self._model.model, [stored], no_tools)
        try:
            entries, usage = task.ask(Chat(self._model), prompt)
        except ProviderError as error:
            self._calls_left -= max(error.usage.calls, 1)
            call.record_failure(error)
            raise
        self._calls_left -= usage.calls
        given = {entry.id: entry.model_dump_json() for entry in entries}
        answers = {self._key(question): given[at] for at, question in enumerate(batch, 1) if at in given}
        with ledger.transaction():
            call.record(usage, compact_json({"entries": [entry.model_dump() for entry in entries]}))
            new = answers.keys() - ledger.contents.texts(answers).keys()
            ledger.contents.add_all(Content(key, run.user, "model", run.id, answers[key]) for key in new)

    def _recall(self, task: Task, question: Question) -> bool:
        for answer in self._ledger.contents.texts([self._key(question)]).values():
            task.take(question.note, answer)
            return True
        return False

    def _key(self, question: Question) -> str:
        run = self._context.run
        return answer_key(run.user, run.library, self._model, question.identity)


def answer_key(user: str, library: Path | None, model: ModelSettings, identity: str) -> str:
    """The id of the stored text that caches an answer."""
    return fingerprint(user, str(library), model.base_url, model.model, identity)
