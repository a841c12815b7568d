"""Keeps a model's calls in the order of their turn. Each was made on the assumption that those before it would work."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile

from ledger.ledger import Ledger
from state.actions import OPEN, RUNNABLE, UNSTARTED, WITHDRAW, Action, Level
from state.actions import ActionStatus as Status
from state.i18n import msg
from state.playbooks import survey_tools
from state.runs import Run
from state.status_names import status_name
from tools.builtin.delegate import Delegate, child_id

Chain = tuple[Action, ...]  # A call as it was proposed, and each action that took its place.
_REFUSED = (Status.REJECTED, Status.WITHDRAWN, Status.EXPIRED, Status.SUPERSEDED)
_FELL_THROUGH = (Status.DENIED, Status.FAILED, Status.UNKNOWN)


def chains_of(actions: Iterable[Action]) -> list[Chain]:
    """In the order of the calls."""
    chains: dict[str, list[Action]] = {}
    for action in actions:
        chain = chains.get(action.replaces or "", [])
        chain.append(action)
        chains[action.id] = chain
    return [tuple(chain) for action, chain in chains.items() if chain[0].id == action]


@dataclass(frozen=True)
class _Setback:
    """A call that did not go as proposed."""

    action: Action
    what: str
    stops_reads: bool

    @property
    def reason(self) -> str:
        tool, action = self.action.call.tool, self.action.id
        return msg("It came after {tool} ({action}), which {setback}.", tool=tool, action=action, setback=self.what)

    def stops(self, later: Chain) -> bool:
        if _starts_playbook(self.action) and self.action.status == Status.DONE:
            return later[-1].call.tool != self.action.call.tool  # One playbook can take up several surveys.
        # A yes from someone who had already turned the earlier call down or edited it was given knowingly.
        who, when = self.action.decided_by, self.action.decided_at
        if self.stops_reads and when and any(e.decided_by == who and (e.decided_at or 0) >= when for e in later):
            return False
        return self.stops_reads or later[-1].writes or _is_delegation(later[-1])


@dataclass
class TurnOrder:
    """The calls of one turn that may not run now, by id."""

    behind: dict[str, Action] = field(default_factory=dict)  # The open call that each waits for.
    to_cancel: dict[str, tuple[Action, str]] = field(default_factory=dict)  # Each with the reason.


def order_of(ledger: Ledger, run: Run, step: int) -> TurnOrder:
    """A playbook's calls are independent of each other, and so have no order. Withdrawing waits for nothing."""
    order = TurnOrder()
    chains = [] if run.job else [each for each in chains_of(ledger.actions.of_step(run.id, step)) if not each[0].series]
    setbacks: list[_Setback] = []
    for index, chain in enumerate(chains):
        action, earlier = chain[-1], chains[:index]
        if action.status in UNSTARTED and not (action.internal and action.call.tool == WITHDRAW):
            cause = next((each for each in setbacks if each.stops(chain)), None)
            if cause and action.kind != "retry":  # The check of an unknown outcome must reach a person.
                order.to_cancel[action.id] = action, cause.reason
            elif blocker := next((each[-1] for each in earlier if _blocks(each[-1], action)), None):
                order.behind[action.id] = blocker
        is_duplicate = action.status == Status.DENIED and any(each[0].signature == action.signature for each in earlier)
        if index + 1 < len(chains) and not is_duplicate and (setback := _setback(ledger, chain)):
            setbacks.append(setback)
    return order


def cancel_dependants(ledger: Ledger, run: Run, step: int) -> None:
    """Close the calls that came after one that did not go as proposed. The model decides on them anew."""
    for action, reason in order_of(ledger, run, step).to_cancel.values():
        ledger.actions.move(run, action, Status.CANCELLED, remark=reason)


def later_calls(ledger: Ledger, action: Action) -> list[Action]:
    """Those of its turn that have not started."""
    calls = [chain[-1] for chain in chains_of(ledger.actions.of_step(action.run, action.step))]
    _, *later = list(dropwhile(lambda each: each.id != action.id, calls)) or [action]
    return [each for each in later if each.status in UNSTARTED]


def is_held_up(ledger: Ledger, run: Run, action: Action) -> bool:
    if action.position == 1 or action.series:
        return False
    order = order_of(ledger, run, action.step)
    return action.id in order.behind or action.id in order.to_cancel


def has_work(ledger: Ledger, run: Run, counts: dict[str, int]) -> bool:
    """Whether the executor has an action to run or to cancel. `counts` are the run's, by status."""
    if not any(status in counts for status in RUNNABLE):
        return False
    if run.job or (Status.WAITING not in counts and Status.DELEGATED not in counts):
        return True
    runnable = ledger.actions.of_run(run.id, *RUNNABLE)
    behind = {held for step in {each.step for each in runnable} for held in order_of(ledger, run, step).behind}
    return any(each.id not in behind for each in runnable)


def _blocks(earlier: Action, later: Action) -> bool:
    """Reads that stand side by side run together, and so do sub-agents."""
    if earlier.status not in OPEN:
        return False
    if earlier.status == Status.WAITING or earlier.writes or later.writes or _starts_playbook(earlier):
        return True
    return _is_delegation(earlier) and not _is_delegation(later)


def _setback(ledger: Ledger, chain: Chain) -> _Setback | None:
    first, last = chain[0], chain[-1]
    if edited := next((each for each in chain if each.edited_away), None):
        return _Setback(edited, msg("was edited"), stops_reads=True)
    if last.status in _REFUSED:
        return _Setback(last, msg("was {status}", status=status_name(last.status)), stops_reads=True)
    matters = first.decided_by is not None or (first.level or Level.READ) >= Level.BUSINESS_WRITE
    if matters and (last.status in _FELL_THROUGH or last.call.tool != first.call.tool):
        return _Setback(first, msg("did not succeed"), stops_reads=False)
    if last.status != Status.DONE:
        return None
    if _starts_playbook(last):
        return _Setback(last, msg("had yet to make its changes"), stops_reads=True)
    if last.needs_words:
        return _Setback(last, msg("has been answered since"), stops_reads=False)
    return _setback_below(ledger, last) if _is_delegation(last) else None


def _setback_below(ledger: Ledger, delegation: Action) -> _Setback | None:
    child = ledger.runs.find(child_id(delegation))
    chains = chains_of(ledger.actions.of_run(child.id)) if child else []
    consequential = (each for each in chains if not each[0].series and (each[0].writes or _is_delegation(each[0])))
    return next(filter(None, (_setback(ledger, each) for each in consequential)), None)


def _is_delegation(action: Action) -> bool:
    return action.internal and action.call.tool == Delegate.name


def _starts_playbook(action: Action) -> bool:
    """Such a call only surveys. The changes follow in later steps."""
    return action.call.tool in survey_tools()
