"""Calls the model with a prompt that fits its window, and puts the prompt and the reply on record."""

import time
from collections.abc import Sequence
from functools import cached_property

from nodes.model.compaction import Compaction
from nodes.model.conversation import Conversation, Part, assemble
from nodes.model.memory_prompt import memory_prompt
from nodes.model.prompts import prompt
from nodes.model.stop_conditions import seconds_left
from provider.errors import ContextOverflow, ProviderError
from provider.messages import Message, Reply, ToolSpec, compact_json, estimate_tokens
from state.model import ModelSettings
from state.progress import progress_listener
from state.runs import reply_id
from tools.execution.model_trace import ModelCall
from tools.toolbox import Toolbox

MOST_OVERFLOWS = 3


class _PromptStart:
    """What comes before the turns: the system message and the tools. It seldom changes, so it is stored once."""

    def __init__(self, toolbox: Toolbox, system: Part, tools: Sequence[ToolSpec]) -> None:
        self._context = toolbox.context
        self.system = system
        self.tools = tools
        self.tokens = estimate_tokens(system.messages, tools)

    @cached_property
    def tools_reference(self) -> str:
        listing = compact_json([tool.model_dump() for tool in self.tools])
        return self._context.ledger.contents.add_once(listing, self._context.run.user)


class ModelCaller:
    """Builds one run's prompts from its conversation, and sends them."""

    def __init__(self, conversation: Conversation, toolbox: Toolbox, model: ModelSettings) -> None:
        self._conversation = conversation
        self._run = conversation.run
        self._toolbox = toolbox
        self._model = model
        self._ledger = toolbox.context.ledger
        self.compaction = Compaction(self._ledger, conversation, self._room)

    @property
    def prompt_tokens(self) -> int:
        return self._start.tokens + self._conversation.tokens

    def update_tools(self) -> None:
        """A large desk offers the tools that the thread has found or used."""
        if "_start" in vars(self) and (tools := self._toolbox.selection.specs()) != self._start.tools:
            self._start = _PromptStart(self._toolbox, self._start.system, tools)

    def call(self, closing: str = "", seconds: float | None = None) -> Reply:
        """With `closing` words, no tools are offered. Otherwise a reply that has calls becomes a pending turn."""
        seconds = seconds or seconds_left(self._ledger, self._run, self._toolbox.context.settings)
        overflows = 0
        try:
            while True:
                try:
                    return self._call_once(closing, seconds)
                except ContextOverflow as overflow:
                    overflows += 1
                    # The estimate was too low or the window is smaller than set: treat this prompt as a full one.
                    self._conversation.context_window = min(overflow.window or self.prompt_tokens, self.prompt_tokens)
                    if overflows > MOST_OVERFLOWS or not self.compaction.compact():
                        raise
        finally:
            self._conversation.context_window = self._model.context_window

    def _call_once(self, closing: str, seconds: float | None) -> Reply:
        from provider.chat import Chat

        run, start = self._run, self._start
        parts = [start.system, *self._conversation.parts()]
        if closing:
            start = _PromptStart(self._toolbox, start.system, ())
            parts.append(self._conversation.store([Message(role="user", content=closing)]))
        references = [part.reference for part in parts]
        trace = ModelCall(self._ledger, run, run.step + 1, self._model.model, references, start.tools_reference)
        try:
            reply = Chat(self._model).complete(
                assemble(part.messages for part in parts),
                start.tools,
                on_text=progress_listener().on_text,
                deadline=None if seconds is None else time.monotonic() + seconds,
                message_id=reply_id(run.id, run.usage.calls + 1),
            )
        except ProviderError as error:
            trace.record_failure(error)
            raise
        with self._ledger.transaction():
            trace.record(reply.usage, reply.model_dump_json(exclude={"usage"}, exclude_defaults=True))
            if reply.message.calls and not (closing or reply.problem):
                self._conversation.add("calls", [reply.message], shape="pending", step=run.step + 1)
        return reply

    @cached_property
    def _start(self) -> _PromptStart:
        toolbox = self._toolbox
        parts = (prompt("system"), toolbox.desk.instructions.strip(), memory_prompt(toolbox.context))
        system = self._conversation.store([Message(role="system", content="\n\n".join(filter(None, parts)))])
        return _PromptStart(toolbox, system, toolbox.selection.specs())

    def _room(self, share: float) -> float:
        window = self._conversation.context_window
        return min(share * window, window - (self._model.max_tokens or 0)) - self._start.tokens
