"""The steps around the model's that a desk's config decides: prefetch, hand-over, fallback and routing."""

import re

from nodes.model import stop_conditions
from nodes.model.outcomes import Outcome, outcomes_of
from nodes.model.planner import ModelPlanner
from nodes.model.prompts import prompt
from nodes.planner import Calls, Ending
from nodes.run.subagents import routed_to_staff, staff_holder
from provider.messages import Message, compact_json
from state.actions import Action, ActionStatus, Call
from state.runs import RunStatus
from tools.builtin.delegate import Delegate
from tools.builtin.handover import HandOver
from tools.gate import Proposal
from tools.policy.cel import values_of

_WANTS_A_PERSON = re.compile(
    r"\b(?:talk|speak|connect me|transfer me|put me through) (?:to|with) (?:an? )?(?:real |live )?"
    r"(?:human|person|agent|representative)\b|转人工|转接人工|[找要]人工|[找要]真人",
    re.IGNORECASE,
)
_NOT = re.compile(r"(?:n't|\bnot|\bno need|\bwithout|不|别|无需)[^.!?,;。！？，]*$", re.IGNORECASE)


class HandoverPlanner(ModelPlanner):
    def next_turn(self) -> Calls | Ending:
        if isinstance(recorded := self._recorded_turn(), Calls):
            return recorded
        last = outcomes_of(self._ledger.actions.of_step(self._run.id, self._run.step), self._run.user)
        return self._answer_from_elsewhere(last) or self._attend(last) or super().next_turn()

    def _answer_from_elsewhere(self, last: list[Outcome]) -> Ending | None:
        """What staff or the right desk answered goes to the user word for word."""
        for action in (outcome.action for outcome in last if outcome.action.status == ActionStatus.DONE):
            if action.kind == "handover":
                status = RunStatus.STOPPED if self._run.reason else RunStatus.DONE
                return self._end(Ending(status, self._run.reason or "handed_over", action.remark))
            if len(last) == 1 and action.result and _is_routing(action):
                data = action.result.data
                return self._end(Ending(RunStatus(data["status"]), data["reason"], data["answer"]))
        return None

    def _attend(self, last: list[Outcome]) -> Calls | Ending | None:
        desk = self._toolbox.desk
        # A sub-agent at a desk with staff follows its caller's thread.
        thread = self._ledger.runs.top(self._run).thread if desk.handover else self._run.thread
        if holder := staff_holder(self._ledger, self._toolbox.context.settings, thread):
            return self._route_to(holder, last) or self._hand_over(f"{holder} has taken over this thread.")
        if self._run.step == 0:
            if desk.handover and not self._run.parent_run and _asks_for_a_person(self._run.goal):
                return self._hand_over("The user asked for a person.")
            return self._prefetch()
        if any(outcome.action.kind == "handover" for outcome in last):
            return None
        if self._run.step == 1 and desk.prefetch and not self._ledger.turns.count_calls(self._run.id):
            self._show_prefetched(last)
            return None
        return next(filter(None, map(self._after_failure, last)), None)

    def _route_to(self, holder: str, last: list[Outcome]) -> Calls | None:
        """Staff are reached through their own desk, so that they see its part of the conversation and no other."""
        person, settings = self._ledger.people.named(holder), self._toolbox.context.settings
        if self._toolbox.desk.is_staff(person) or any(_is_routing(outcome.action) for outcome in last):
            return None
        routed = routed_to_staff(self._ledger, settings, self._run, person)
        return Calls([Proposal([Call(tool=Delegate.name, args={"desk": routed.desk})])], ()) if routed else None

    def _prefetch(self) -> Calls | None:
        reads = self._toolbox.desk.prefetch
        if not reads or len(self._conversation.window) > 1:
            return None
        calls = [Call(tool=read.tool, args=values_of(read.args, self._toolbox.identity)) for read in reads]
        return Calls([Proposal([call]) for call in calls], ())

    def _show_prefetched(self, outcomes: list[Outcome]) -> None:
        if all(turn.kind != "prefetch" for turn in self._conversation.own):
            window = self._conversation.context_window
            lines = [
                f"{o.action.call.tool} {compact_json(o.action.call.args)}: {compact_json(o.in_full(window))}"
                for o in outcomes
            ]
            self._conversation.add(
                "prefetch", [Message(role="user", content=prompt("prefetched", results="\n".join(lines)))]
            )

    def _after_failure(self, outcome: Outcome) -> Calls | Ending | None:
        """A system is down, and its retries and fallback tool are spent."""
        asked = outcome.chain[0]
        is_down = any(each.result and each.result.unavailable for each in outcome.chain)
        if not is_down or outcome.action.status not in (ActionStatus.FAILED, ActionStatus.DENIED):
            return None
        entry = self._toolbox.entries.get(asked.call.tool)
        message = entry and entry.policy.fallback and entry.policy.fallback.message
        if self._toolbox.desk.handover:
            return self._hand_over(f"{asked.call.tool} failed: {outcome.line}", message or "")
        return self._end(Ending(RunStatus.STOPPED, "tool_failed", message)) if message else None

    def _last_word(self, reason: str) -> Calls | Ending:
        latest = self._ledger.actions.of_step(self._run.id, self._run.step)
        if not self._toolbox.desk.handover or any(action.kind == "handover" for action in latest):
            return super()._last_word(reason)
        self._ledger.runs.update(self._run.id, reason=reason)
        return self._hand_over(f"The run stopped because {stop_conditions.CAUSES[reason]}.")

    def _hand_over(self, reason: str, message: str = "") -> Calls:
        return Calls([Proposal([Call(tool=HandOver.name, args={"reason": reason, "message": message})])], ())

    def _end(self, ending: Ending) -> Ending:
        self._add_results()
        if all(turn.kind != "answer" for turn in self._conversation.own):
            self._conversation.add("answer", [Message(role="assistant", content=ending.answer)])
        return ending


def _is_routing(action: Action) -> bool:
    return action.internal and action.call.tool == Delegate.name and not action.call.args.get("goal")


def _asks_for_a_person(text: str) -> bool:
    return any(not _NOT.search(text[: found.start()]) for found in _WANTS_A_PERSON.finditer(text))
