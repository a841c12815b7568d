"""Plans an open goal by asking the model, one turn at a time."""

from functools import cached_property

from ledger.tables.turns import Turn
from nodes.model import stop_conditions
from nodes.model.call_model import call_model
from nodes.model.compaction import Compaction
from nodes.model.conversation import Conversation, messages_of
from nodes.model.grounding.check_answer import unverified_claims, with_warning
from nodes.model.grounding.citations import citation_warning
from nodes.model.memory_prompt import memory_prompt, prepare_memory_prompt
from nodes.model.prompts import prompt
from nodes.model.tool_results import add_results, playbook_proposals
from nodes.planner import Calls, Ending, Planner
from provider.errors import ContextOverflow, DeadlineReached, ProviderError
from provider.messages import Message, Reply, ToolSpec, estimate_tokens
from state.actions import Call
from state.model import ModelSettings
from state.progress import watcher
from state.runs import Run, RunStatus
from tools.gate import Proposal
from tools.toolbox import Toolbox

LAST_WORD_SECONDS = 30
MOST_OVERFLOWS = 3


class ModelPlanner(Planner):
    def __init__(self, run: Run, toolbox: Toolbox, model: ModelSettings) -> None:
        self._run = run
        self._toolbox = toolbox
        self._model = model
        self._ledger = toolbox.context.ledger
        self._conversation = Conversation(self._ledger, run, model.context_window)
        self._compaction = Compaction(self._ledger, self._conversation, self._room)

    def begin(self) -> None:
        if self._run.step == 0 and not self._run.ending and not self._conversation.own:
            prepare_memory_prompt(self._toolbox)
            self._conversation.add("goal", [Message(role="user", content=self._run.goal)])

    def next_turn(self) -> Calls | Ending:
        """A reply is stored as a turn before anything follows from it, so after a crash it is used, not asked again."""
        try:
            while (turn := self._recorded_turn()) is None:
                if stop_conditions.is_out_of_retries(self._conversation.own):
                    return self._stopped(stop_conditions.MALFORMED)
                self._take_up()
                if self._run.reason:
                    return self._last_word(self._run.reason)
                self._record(self._ask())
        except DeadlineReached:
            return self._last_word("time_budget")
        except ProviderError as error:
            reason = "context_overflow" if isinstance(error, ContextOverflow) else "endpoint_error"
            return Ending(RunStatus.FAILED, reason, str(error))
        return turn

    def can_go_on(self) -> bool:
        return bool(self._playbook_proposals())

    def observe(self) -> str | None:
        self._add_results()
        own = self._conversation.own
        if any(turn.shape == "pending" for turn in own):
            return None
        if self._run.reason:
            return self._run.reason
        if stop_conditions.is_looping(own):
            return "loop"
        return stop_conditions.spent_budget(
            self._ledger, self._run, self._toolbox.context.settings, self._prompt_tokens
        )

    def context_is_full(self) -> bool:
        return self._compaction.is_due()

    def fold(self) -> None:
        self._compaction.compact()

    @cached_property
    def _preamble(self) -> list[Message]:
        parts = (prompt("system"), self._toolbox.desk.instructions.strip(), memory_prompt(self._toolbox))
        return [Message(role="system", content="\n\n".join(filter(None, parts)))]

    @cached_property
    def _specs(self) -> list[ToolSpec]:
        return self._toolbox.selection.specs()

    @cached_property
    def _fixed_tokens(self) -> int:
        return estimate_tokens(self._preamble, self._specs)

    @property
    def _prompt_tokens(self) -> int:
        return self._fixed_tokens + self._conversation.tokens

    def _room(self, share: float) -> float:
        window = self._conversation.context_window
        return min(share * window, window - (self._model.max_tokens or 0)) - self._fixed_tokens

    def _recorded_turn(self) -> Calls | Ending | None:
        last = self._conversation.own[-1] if self._conversation.own else None
        if last and last.kind == "answer":
            reason = stop_conditions.UNVERIFIED if stop_conditions.UNVERIFIED in last.marks else None
            status = RunStatus.STOPPED if self._run.reason else RunStatus.DONE
            return Ending(status, self._run.reason or reason, messages_of(last)[0].content)
        if last and last.kind == "calls" and last.step > self._run.step:
            message = messages_of(last)[0]
            proposals = [Proposal([Call(tool=call.name, args=call.arguments)]) for call in message.calls]
            return Calls(proposals, message.content.strip().splitlines())
        return Calls(proposals, ()) if (proposals := self._playbook_proposals()) else None

    def _playbook_proposals(self) -> list[Proposal]:
        pending = [turn for turn in self._conversation.own if turn.shape == "pending"]
        return playbook_proposals(self._ledger, self._run, pending[-1]) if pending else []

    def _add_results(self) -> None:
        for turn in [turn for turn in self._conversation.turns if turn.shape == "pending"]:
            add_results(self._ledger, self._conversation, turn)

    def _take_up(self) -> None:
        """Other messages may have been answered on the thread while this run waited."""
        self._add_results()
        if self._conversation.turns[-1].run == self._run.id:
            return
        everything = self._ledger.turns.of_thread(self._run.thread)
        calls: list[Turn] = [turn for turn in everything if turn.run == self._run.id and turn.kind == "calls"]
        lines = [outcome.describe() for turn in calls[-1:] for outcome in self._conversation.outcomes(turn)]
        reminder = prompt("resumed", goal=self._run.goal, calls="\n".join(lines) or "(none)")
        self._conversation.add("goal", [Message(role="user", content=reminder)])

    def _ask(self, closing: str = "", seconds: float | None = None) -> Reply:
        tools = [] if closing else self._specs
        last = [Message(role="user", content=closing)] if closing else []
        seconds = seconds or stop_conditions.seconds_left(self._ledger, self._run, self._toolbox.context.settings)
        overflows = 0
        while True:
            try:
                return call_model(self._ledger, self._conversation, self._model, self._preamble, tools, last, seconds)
            except ContextOverflow as overflow:
                overflows += 1
                # The estimate was too low or the window is smaller than set: treat this prompt as a full one.
                self._conversation.context_window = min(overflow.window or self._prompt_tokens, self._prompt_tokens)
                if overflows > MOST_OVERFLOWS or not self._compaction.compact():
                    raise

    def _record(self, reply: Reply) -> None:
        if reply.problem:
            self._correct(reply.message, reply.problem, stop_conditions.MALFORMED)
        elif reply.message.calls:
            self._conversation.add("calls", [reply.message], shape="pending", step=self._run.step + 1)
        else:
            claims = unverified_claims(reply.message.content, self._toolbox)
            if claims and not any(stop_conditions.UNVERIFIED in turn.marks for turn in self._conversation.own):
                self._correct(reply.message, prompt("unverified", claims="\n".join(claims)), stop_conditions.UNVERIFIED)
            else:
                self._answer(reply.message, claims)

    def _correct(self, message: Message, correction: str, mark: str) -> None:
        watcher().retract()
        self._conversation.add("correction", [message, Message(role="user", content=correction)], marks=[mark])

    def _answer(self, message: Message, claims: list[str]) -> None:
        miscited = citation_warning(message.content, self._toolbox)
        content = "\n\n".join(filter(None, (with_warning(message.content, claims), miscited)))
        marks = [stop_conditions.UNVERIFIED] if claims or miscited else []
        self._conversation.add("answer", [message.model_copy(update={"content": content})], marks=marks)

    def _last_word(self, reason: str) -> Calls | Ending:
        """The model answers from what it has. If it cannot, the run still ends with its reason."""
        try:
            seconds = LAST_WORD_SECONDS if self._toolbox.desk.time_budget else None
            reply = self._ask(prompt("stop", cause=stop_conditions.CAUSES[reason]), seconds)
        except ProviderError:
            return self._stopped(reason)
        if reply.problem or reply.message.calls:
            return self._stopped(reason)
        return self._stopped(reason, reply.message)

    def _stopped(self, reason: str, message: Message | None = None) -> Ending:
        message = message or Message(
            role="assistant", content=f"The run stopped because {stop_conditions.CAUSES[reason]}."
        )
        self._run = self._run.model_copy(update={"reason": reason})
        with self._ledger.transaction():
            self._ledger.runs.update(self._run.id, reason=reason)
            self._answer(message, unverified_claims(message.content, self._toolbox))
        return Ending(RunStatus.STOPPED, reason, messages_of(self._conversation.own[-1])[0].content)
