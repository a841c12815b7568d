"""Plans an open goal by asking the model, one turn at a time."""

from nodes.model import handover, prefetch, routing, stop_conditions
from nodes.model.attachments import show_attachments
from nodes.model.call_model import ModelCaller
from nodes.model.constrained.intent import stored_intent
from nodes.model.conversation import Conversation
from nodes.model.grounding.check_answer import unkept_promise, unverified_claims, with_warning
from nodes.model.grounding.citations import citation_warning
from nodes.model.grounding.unchanged import is_unchanged
from nodes.model.memory_prompt import prepare_memory_prompt
from nodes.model.prompts import prompt
from nodes.model.stop_conditions import CAUSES, MALFORMED, PROMISED, UNCHANGED, UNVERIFIED
from nodes.model.tool_results import add_results, playbook_proposals
from nodes.planner import Calls, Ending, Planner
from provider.errors import ContextOverflow, DeadlineReached, ProviderError
from provider.messages import Message, Reply
from state.actions import Call
from state.i18n import unless_changed
from state.model import ModelSettings
from state.progress import progress_listener
from state.runs import Run, RunStatus
from tools.gate import Proposal
from tools.toolbox import Toolbox

LAST_WORD_SECONDS = 30
LAST_WORD_SECONDS_ON_A_CPU = 180


class ModelPlanner(Planner):
    """Takes the steps that a desk's config decides, and asks the model when none of them applies."""

    def __init__(self, run: Run, toolbox: Toolbox, model: ModelSettings) -> None:
        self._run = run
        self._toolbox = toolbox
        self._ledger = toolbox.context.ledger
        self._conversation = Conversation(self._ledger, run, model.context_window)
        self._last_word_seconds = LAST_WORD_SECONDS_ON_A_CPU if model.is_local else LAST_WORD_SECONDS
        self._model = ModelCaller(self._conversation, toolbox, model)

    def begin(self) -> None:
        if self._run.step == 0 and not self._run.ending and not self._conversation.own:
            prepare_memory_prompt(self._toolbox.context)
            with self._ledger.transaction():
                show_attachments(self._ledger, self._conversation)
                self._conversation.add("goal", [Message(role="user", content=self._run.goal)])

    def next_turn(self) -> Calls | Ending:
        """A reply is stored as a turn before anything follows from it, so after a crash it is used, not asked again."""
        if isinstance(recorded := self._recorded_turn(), Calls):
            return recorded
        turn = self._before_the_model()
        if isinstance(turn, Ending):
            self._add_answer_once(turn.answer)
        return turn or recorded or self._ask_the_model()

    def can_go_on(self) -> bool:
        return bool(self._playbook_proposals())

    def observe(self) -> str | None:
        self._add_results()
        self._model.update_tools()
        own = self._conversation.own
        if any(turn.shape == "pending" for turn in own):
            return None
        if self._run.reason:
            return self._run.reason
        if stop_conditions.is_looping(own):
            return "loop"
        settings = self._toolbox.context.settings
        return stop_conditions.spent_budget(self._ledger, self._run, settings, self._model.prompt_tokens)

    def context_is_full(self) -> bool:
        return self._model.compaction.is_due()

    def fold(self) -> None:
        self._model.compaction.compact()

    def _before_the_model(self) -> Calls | Ending | None:
        """The first of these steps that has a turn takes the model's place."""
        run, toolbox, conversation = self._run, self._toolbox, self._conversation
        last = conversation.outcomes_at(run.id, run.step)
        if turn := (
            handover.staff_answer(run, last)
            or routing.routed_answer(last)
            or handover.staff_answer_below(self._ledger, run, last)
            or handover.if_taken_over(run, toolbox, last)
            or handover.if_asked_for(run, toolbox)
            or prefetch.first_reads(conversation, toolbox)
        ):
            return turn
        if prefetch.has_just_run(run, toolbox, last):
            prefetch.show(conversation, last)
            return None
        return handover.if_system_is_down(toolbox, last)

    def _ask_the_model(self) -> Calls | Ending:
        """Until it gives calls or an answer. A reply that needs correcting gives neither."""
        try:
            while not stop_conditions.is_out_of_retries(self._conversation.own):
                self._take_up()
                if self._run.reason:
                    return self._last_word(self._run.reason)
                self._check(self._model.call())
                if turn := self._recorded_turn():
                    return turn
            return self._stopped(MALFORMED)
        except DeadlineReached:
            return self._last_word("time_budget")
        except ProviderError as error:
            reason = "context_overflow" if isinstance(error, ContextOverflow) else "endpoint_error"
            return Ending(RunStatus.FAILED, reason, str(error))

    def _recorded_turn(self) -> Calls | Ending | None:
        last = next(reversed(self._conversation.own), None)
        if last and last.kind == "answer":
            reason = next(iter(last.marks), None)
            status = RunStatus.STOPPED if self._run.reason else RunStatus.DONE
            return Ending(status, self._run.reason or reason, self._conversation.messages(last)[0].content)
        if last and last.kind == "calls" and last.step > self._run.step:
            message = self._conversation.messages(last)[0]
            proposals = [Proposal([Call(tool=call.name, args=call.arguments)]) for call in message.calls]
            ids = [call.id for call in message.calls]
            return Calls(proposals, message.content.strip().splitlines(), ids, self._model.message_id)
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
        calls = [turn for turn in everything if turn.run == self._run.id and turn.kind == "calls"]
        lines = [outcome.describe() for turn in calls[-1:] for outcome in self._conversation.outcomes(turn)]
        reminder = prompt("resumed", goal=self._run.goal, calls="\n".join(lines) or "(none)")
        self._conversation.add("goal", [Message(role="user", content=reminder)])

    def _check(self, reply: Reply) -> None:
        """Send an ill-formed or unfounded reply back, or store it as the answer. Calls are stored already."""
        if reply.problem:
            self._correct(reply, reply.problem, MALFORMED)
        elif not reply.message.calls:
            text, marks = reply.message.content, {mark for turn in self._conversation.own for mark in turn.marks}
            if schema := self._toolbox.answer_schema:
                text = schema.prose_in(text)
            claims = unverified_claims(text, self._toolbox, self._model.cached_prefix)
            if claims and UNVERIFIED not in marks:
                self._correct(reply, prompt("unverified", claims="\n".join(claims)), UNVERIFIED)
            elif PROMISED not in marks and (promise := unkept_promise(text, self._toolbox)):
                self._correct(reply, prompt("promised", promise=promise), PROMISED)
            elif self._model.is_untried(reply) and self._has_only_talked() and self._model.fails_trial():
                progress_listener().retract()
            else:
                self._answer_in_shape(reply, claims)

    def _answer_in_shape(self, reply: Reply, claims: list[str]) -> None:
        if not (schema := self._toolbox.answer_schema):
            self._answer(reply.message, claims)
            return
        try:
            content = schema.read(reply.message.content)
        except ValueError as problem:
            self._correct(reply, prompt("wrong_shape", problem=str(problem).rstrip(".")), MALFORMED)
            return
        with self._ledger.transaction():
            self._ledger.runs.save(self._run, is_structured=True)
            self._answer(reply.message.model_copy(update={"content": content}), claims)

    def _has_only_talked(self) -> bool:
        has_called = any(turn.kind == "calls" for turn in self._conversation.own)
        return not has_called and is_unchanged(self._toolbox, None)

    def _correct(self, reply: Reply, correction: str, mark: str) -> None:
        progress_listener().retract()
        if not (self._model.is_untried(reply) and self._model.fails_trial()):
            self._conversation.add(
                "correction", [reply.message, Message(role="user", content=correction)], marks=[mark]
            )

    def _answer(self, message: Message, claims: list[str]) -> str:
        miscited = citation_warning(message.content, self._toolbox)
        content = "\n\n".join(filter(None, (with_warning(message.content, claims), miscited)))
        marks = [UNVERIFIED] if claims or miscited else []
        if not marks and is_unchanged(self._toolbox, stored_intent(self._conversation)):
            marks = [UNCHANGED]
        self._conversation.add("answer", [message.model_copy(update={"content": content})], marks=marks)
        return content

    def _add_answer_once(self, text: str) -> None:
        """For an answer that is not the model's, so that later turns have it."""
        self._add_results()
        if all(turn.kind != "answer" for turn in self._conversation.own):
            self._conversation.add("answer", [Message(role="assistant", content=text)])

    def _last_word(self, reason: str) -> Calls | Ending:
        """Staff take over, or the model answers from what it has. If it cannot, the run still ends with its reason."""
        desk, last = self._toolbox.desk, self._conversation.outcomes_at(self._run.id, self._run.step)
        if desk.handover and not handover.was_handed_over(last):
            self._ledger.runs.save(self._run, reason=reason)
            return handover.hand_over(stop_conditions.why_stopped(reason))
        try:
            seconds = self._last_word_seconds if desk.time_budget else None
            reply = self._model.call(prompt("stop", cause=CAUSES[reason]), seconds)
        except ProviderError:
            return self._stopped(reason)
        return self._stopped(reason, None if reply.problem or reply.message.calls else reply.message)

    def _stopped(self, reason: str, message: Message | None = None) -> Ending:
        fixed = stop_conditions.why_stopped(reason)
        message = message or Message(role="assistant", content=fixed)
        with self._ledger.transaction():
            self._ledger.runs.save(self._run, reason=reason)
            answer = self._answer(message, unverified_claims(message.content, self._toolbox))
        return Ending(RunStatus.STOPPED, reason, unless_changed(fixed, answer))
