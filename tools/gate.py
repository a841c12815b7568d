"""Validates, prepares, judges and records every call that a planner proposes, before it can run."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from librarian.files.disk import as_text
from state.actions import Action, ActionStatus, Call, Kind, Level, Option, Stage, action_id
from state.config.settings import fingerprint
from state.errors import DeskhandError
from state.i18n import join, msg
from state.progress import progress_listener
from tools.approvals.cautions import removal_warning, restore_warning
from tools.approvals.dedupe import once_a_series, proposal_key, twin_key, without_repeats
from tools.approvals.rivals import own, rivals_of
from tools.builtin.delegate import disagreement
from tools.contract import InvalidCallError, Prepared
from tools.policy.egress import reason_to_check
from tools.policy.permissions import Ruling, check_may_ask_now, reason_to_wait, ruling_of
from tools.policy.provenance import unknown_identifiers
from tools.policy.rules import PolicyUncheckedError, rule_on
from tools.toolbox import Toolbox, ToolEntry

Status = ActionStatus
DAY = 86_400
_REFUSALS: dict[type[DeskhandError], Kind] = {InvalidCallError: "invalid", PolicyUncheckedError: "outage"}


@dataclass(frozen=True)
class Proposal:
    """A call that a planner wants to make, or several alternatives for a person to choose from."""

    calls: Sequence[Call]  # One call, or alternatives with the best one first.
    review: str | None = None  # A planner may ask for review. It can never waive it.
    series: str | None = None
    reviewers: Stage = field(default_factory=list)  # Who reviews it, if policy asks for nobody.
    likely: bool = True  # False if the first call is only a guess, which is then not recommended.


@dataclass(frozen=True)
class _Candidate:
    option: Option
    entry: ToolEntry
    prepared: Prepared
    signature: str


class Gate:
    """Decides by the desk's policy whether a proposed call runs, waits for approval or is denied.

    It records the verdict in the ledger as an action, and runs nothing.
    """

    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self._run = toolbox.context.run
        self._ledger = toolbox.context.ledger
        self._lifetime = toolbox.context.settings.config.approval_days * DAY

    def judge_all(self, step: int, proposals: Sequence[Proposal]) -> list[Action]:
        judged: list[Action] = []
        for position, proposal in enumerate(proposals, 1):
            judged.append(self._judge(step, position, proposal, beside=judged))
            progress_listener().progress(msg("Planning"), position, len(proposals))
        return judged

    def repropose(self, old: Action, proposal: Proposal, passed: Sequence[Stage] = ()) -> Action:
        """A successor to an action, in the same step. `passed` are the yeses that still hold."""
        position = self._ledger.actions.next_position(old.run, old.step)
        new = self._judge(
            old.step, position, replace(proposal, series=old.series), replaces=old.id, passed=list(passed)
        )
        is_twin = new.key and new.subject and twin_key(new.key, new.subject) == old.key
        return new.model_copy(update={"key": old.key}) if is_twin else new

    def unjudged(self, old: Action, **changes: Any) -> Action:
        """A waiting successor for when policy cannot be checked now. It is checked before the call, as always."""
        position, now = self._ledger.actions.next_position(old.run, old.step), time.time()
        same = dict(old).keys() - {"decided_by", "decided_at", "started_at", "remark", "result", "key"}
        place = {"id": action_id(old.run, old.step, position), "position": position, "replaces": old.id}
        state = {"status": Status.WAITING, "created_at": now, "expires_at": now + self._lifetime}
        return Action(**{name: getattr(old, name) for name in same} | place | state | changes)

    def _judge(
        self, step: int, position: int, proposal: Proposal, beside: Sequence[Action] = (), **history: Any
    ) -> Action:
        """The action with its verdict. Nothing is recorded yet."""
        first = proposal.calls[0]
        known = self._toolbox.entries.get(first.tool)
        action = Action(
            id=action_id(self._run.id, step, position),
            run=self._run.id,
            step=step,
            position=position,
            status=Status.DENIED,
            level=known.policy.level if known else None,
            options=[Option(tool=first.tool, args=first.args)],
            likely=proposal.likely,
            signature=_signature(first.tool, first.args),
            series=proposal.series,
            created_at=time.time(),
            **history,
        )
        try:
            candidates = self._candidates(proposal.calls)
            rulings = [self._rule(action, candidate, beside) for candidate in candidates]
            return self._verdict(self._described(action, candidates, rulings), proposal, candidates, rulings)
        except DeskhandError as refusal:
            kind = next((kind for error, kind in _REFUSALS.items() if isinstance(refusal, error)), action.kind)
            return action.model_copy(update={"why": str(refusal), "kind": kind})

    def record(self, judged: Sequence[Action]) -> list[Action]:
        """Store actions, less any that would ask or do again what a person has before them or has refused."""
        with self._ledger.transaction():
            admitted = once_a_series(self._ledger, without_repeats(self._ledger, self._run, judged))
            self._ledger.actions.add(self._run, admitted)
        return admitted

    def _candidates(self, calls: Sequence[Call]) -> list[_Candidate]:
        """Options that this desk or user may not have are dropped. One that cannot be prepared spoils the choice."""
        allowed: list[tuple[Call, ToolEntry]] = []
        refusals: list[DeskhandError] = []
        for call in calls:
            try:
                entry = self._toolbox.get(call.tool)
                check_may_ask_now(self._ledger, call.tool, entry.policy, self._run.user)
                allowed.append((call, entry))
            except DeskhandError as refusal:
                refusals.append(refusal)
        if not allowed:
            raise refusals[0]
        return [_prepare(call, entry) for call, entry in allowed]

    def _rule(self, action: Action, candidate: _Candidate, beside: Sequence[Action]) -> Ruling:
        policy = candidate.entry.policy
        if policy.level == Level.READ and not action.replaces:
            return ruling_of(policy)  # Its rules are applied just before the call, which is at once.
        if not self._run.client and (unknown := self._unknown_identifiers(action, candidate)):
            raise DeskhandError(
                msg("{value} came from neither the user nor a result. Look it up, or ask the user.", value=unknown[0])
            )
        return rule_on(self._toolbox, action, candidate.option, policy, beside)

    def _unknown_identifiers(self, action: Action, candidate: _Candidate) -> list[str]:
        tool, policy = candidate.entry.tool, candidate.entry.policy
        if action.series or action.replaces or policy.level == Level.READ:
            return []
        return unknown_identifiers(self._toolbox.context, candidate.option.args, policy.identifiers, tool.parameters)

    def _identifier_concern(self, action: Action, candidate: _Candidate) -> str | None:
        """The user may well have given it to a client's model, where Deskhand cannot see. So a person is asked."""
        unknown = self._unknown_identifiers(action, candidate) if self._run.client else []
        return (
            msg("Check {value}, which the assistant gave and no result did.", value=", ".join(unknown))
            if unknown
            else None
        )

    def _described(self, action: Action, candidates: list[_Candidate], rulings: list[Ruling]) -> Action:
        first = candidates[0]
        tool, prepared = first.entry.tool, first.prepared
        return action.model_copy(
            update={
                "kind": "choice" if len(candidates) > 1 else tool.asks,
                "level": max(ruling.level for ruling in rulings),
                "options": [each.option for each in candidates],
                "internal": tool.internal,
                "signature": first.signature,
                "scope": tool.scope,
                "subject": as_text(prepared.subject) if prepared.subject else None,
                "about": rulings[0].about,
                "staff_note": join(" ", [prepared.staff_note, rulings[0].staff_note]),
                "expires_at": action.created_at + self._lifetime,
            }
        )

    def _verdict(
        self, action: Action, proposal: Proposal, candidates: list[_Candidate], rulings: list[Ruling]
    ) -> Action:
        """A choice waits for whoever its first option needs. Another option's further stages follow if it is chosen."""
        first, pending = candidates[0], rulings[0].pending(action.passed)
        concerns = [proposal.review]
        if not action.passed:  # Otherwise a person has seen them.
            concerns += [first.prepared.caution, disagreement(self._toolbox.context, action)]
            concerns += [*map(self._outbound_concern, candidates), self._identifier_concern(action, first)]
        why = join(" ", dict.fromkeys(concerns))
        if pending and not why:
            why = reason_to_wait(first.option.tool, rulings[0].level, pending)
        if self._run.dry_run and action.writes:
            return action.model_copy(update={"status": Status.PREVIEWED, "why": why})
        if not why and not action.replaces and own(self._run, rivals_of(self._ledger, self._run, action)):
            why = msg("An earlier request that may be about the same thing is still open.")
        if (why or not action.replaces) and (restored := restore_warning(self._ledger, self._run, action)):
            why = why if restored in why else join(" ", [restored, why])
        if removed := removal_warning(self._ledger, self._run, action):
            why = why if removed in why else join(" ", [removed, why])
        return action.model_copy(
            update={
                "status": Status.WAITING if why or action.kind == "choice" else Status.APPROVED,
                "why": why,
                "approvers": pending[0] if pending else proposal.reviewers,
                "key": proposal.series and proposal_key(proposal.series, action.scope, first.prepared.content),
            }
        )

    def _outbound_concern(self, candidate: _Candidate) -> str | None:
        if candidate.prepared.destination is None:
            return None
        runs = self._ledger.runs.latest(thread=self._ledger.runs.top(self._run).thread)
        said = [run.goal for run in runs if run.goal_source == "user"]
        return reason_to_check(candidate.prepared.destination, candidate.entry.policy.hosts, said)


def _prepare(call: Call, entry: ToolEntry) -> _Candidate:
    args = entry.tool.validate(call.args)
    prepared = entry.tool.prepare(args)
    label = call.label or prepared.label or call.tool
    option = Option(tool=call.tool, args=call.args, label=label, preview=prepared.preview, change=prepared.change)
    canonical, policy = entry.tool.canonical(args), entry.policy
    if policy.rules or policy.about or policy.settle or policy.success or policy.fallback:
        option.values = canonical
    return _Candidate(option, entry, prepared, _signature(call.tool, canonical))


def _signature(tool: str, args: object) -> str:
    return fingerprint(tool, json.dumps(args, sort_keys=True))
