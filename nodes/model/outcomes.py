"""Describes the outcome of each call to the model."""

from collections.abc import Iterable
from dataclasses import dataclass

from nodes.model.stop_conditions import READ, WAITED
from provider.messages import Json, compact_json
from state.actions import OPEN, WAIT, Action
from state.actions import ActionStatus as Status
from state.config.settings import fingerprint
from state.i18n import join
from state.runs import OWNER
from state.text.clip import clip
from tools.builtin.read_result import length_shown, text_of
from tools.execution.call_order import chains_of
from tools.execution.polling import without_timestamps

PREVIEW_OF_LARGE = 4000
SHORT_ENOUGH = 300


@dataclass(frozen=True)
class Outcome:
    """A call as the model made it, and whatever took its place after an edit, a change or a retry."""

    chain: tuple[Action, ...]
    user: str  # Who asked, as opposed to anyone else who decided.

    @property
    def action(self) -> Action:
        return self.chain[-1]

    @property
    def is_open(self) -> bool:
        return self.action.status in OPEN

    @property
    def mark(self) -> str:
        """Equal for the same call with the same result."""
        action, text = self.action, text_of(self.action) or self.line
        if action.call.tool == WAIT and action.status == Status.DONE:
            return WAITED
        if action.writes or action.status != Status.DONE:
            return fingerprint(self.chain[0].signature, text)[:12]
        return READ + fingerprint(self.chain[0].signature, without_timestamps(text))[:12]

    @property
    def line(self) -> str:
        result = self.action.result
        return result.summary if result and self.action.status == Status.DONE else self._why_no_data()

    def in_full(self, window: int) -> Json:
        action, result = self.action, self.action.result
        if action.status != Status.DONE or result is None:
            status = "error" if action.status in (Status.FAILED, Status.DENIED) else "not_run"
            return {"status": "unknown" if self._is_unknown else status, "error": self._why_no_data(), **self._edit()}
        if action.kind == "handover":  # Their words follow as a turn of their own, after any messages in between.
            return {"status": "ok", "data": "Staff's answer comes later in the conversation."}
        shown: Json = {"status": "ok", "data": result.data, **self._edit()}
        text = text_of(action)
        if (room := length_shown(text, window)) < len(text):
            end = min(room, PREVIEW_OF_LARGE)
            cut = f"Cut at {end} of {len(text)} characters. Use read_result with this id and an offset or a search."
            return shown | {"data": text[:end], "id": action.id, "hint": f"{cut} {result.hint or ''}".strip()}
        return shown | ({"hint": result.hint} if result.hint else {})

    def in_brief(self) -> Json | None:
        """None if it is short already."""
        if len(text_of(self.action)) <= SHORT_ENOUGH:
            return None
        return {"status": "ok", "id": self.action.id, "digest": self.line, **self._edit()}

    @property
    def _is_unknown(self) -> bool:
        """A call that is still `started` when the model is next asked was cut off by a crash."""
        is_cut_off = any(each.status == Status.UNKNOWN for each in self.chain)
        return (self.is_open and self.action.may_have_run) or (is_cut_off and self.action.status != Status.DONE)

    def _edit(self) -> Json:
        if self.action.call.tool != self.chain[0].call.tool:
            return {"from_fallback": self.action.call.tool}
        edits = [each for each in self.chain if each.edited_away]
        if all(each.decided_by == self.user for each in edits):
            return {"user_changed_arguments_to": self.action.call.args} if edits else {}
        editors = dict.fromkeys(map(self._decider, edits))
        return {"arguments_changed_to": self.action.call.args, "changed_by": ", then ".join(editors)}

    def _decider(self, action: Action) -> str:
        """By role, since the model may pass it on to a customer."""
        if action.decided_by == self.user:
            return "The user"
        return f"Staff ({' or '.join(action.approvers) or OWNER})"

    def _why_no_data(self) -> str:
        action = self.action
        if self._is_unknown:
            return "The call was cut off, so it may or may not have taken effect. Say so, and do not repeat it."
        if action.status == Status.APPROVED:
            return f"It has not run: it waits as {action.id} behind an earlier call of its turn."
        if action.status == Status.CANCELLED:
            return f"It did not run. {action.remark} Make the call again only if it is still right."
        if action.status in OPEN:
            return f"It has not run: it waits for a decision as {action.id}. A chat message does not decide it."
        if action.status == Status.PREVIEWED:
            return "This is a dry run, so the call was only previewed. Go on, and say what would be done."
        if action.status == Status.REJECTED:
            who = self._decider(action)
            refusal = f"{who} chose not to answer." if action.needs_words else f"{who} rejected this call."
            return f"{refusal} {f'They said: {action.remark}' if action.remark else 'Do not repeat it.'}"
        if action.result and action.status == Status.FAILED:
            return join(" ", [action.result.error, action.result.hint])
        if action.status == Status.DENIED:
            return action.remark or action.why
        return f"It was {action.status}. {action.remark}".strip()

    def describe(self, longest_arguments: int = 120) -> str:
        arguments = compact_json(self.action.call.args)
        arguments = clip(arguments, longest_arguments)
        edited = f" (as edited by: {editors})" if (editors := self._edit().get("changed_by")) else ""
        return f"{self.action.id} {self.action.call.tool} {arguments}{edited}: {self.line}"


def outcomes_of(step: Iterable[Action], user: str) -> list[Outcome]:
    """One for each call of a step, in the model's order."""
    return [Outcome(chain, user) for chain in chains_of(step)]
