"""Finds rivals: open writes from different requests that may be about the same thing. A person chooses between them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ledger.ledger import Ledger
from state.actions import Action, ActionStatus, Level
from state.runs import Run, RunStatus
from tools.approvals.targets import Target


class _Write:
    """What a comparison needs of an action, each part read at most once."""

    def __init__(self, ledger: Ledger, action: Action, run: Run) -> None:
        self._ledger, self.action, self.run = ledger, action, run

    @cached_property
    def target(self) -> Target:
        return Target(self.action.call.args)

    @cached_property
    def conversation(self) -> str:
        return self._ledger.runs.top(self.run).thread

    @cached_property
    def ids(self) -> set[str]:
        return {each.id for each in self._chain}

    @cached_property
    def kept_with(self) -> set[str]:
        return {rival for each in self._chain for rival in each.kept_with}

    @cached_property
    def _chain(self) -> list[Action]:
        return [self.action, *self._ledger.actions.predecessors(self.action)]


class Rivals:
    """Finds rivals among the actions given. For many actions, give it all that are unfinished, read once."""

    def __init__(self, ledger: Ledger, unfinished: Iterable[Action]) -> None:
        self._ledger = ledger
        self._alike: dict[tuple[str, ...], list[_Write]] = defaultdict(list)
        for action in (each for each in unfinished if _can_be_rival(each)):
            write = _Write(ledger, action, ledger.runs.get(action.run))
            for key in _keys(write):
                self._alike[key].append(write)

    def of(self, run: Run, action: Action) -> list[tuple[Action, Run]]:
        """Another user's call is a rival only if policy gives both the same `about`."""
        if not _can_have_rivals(action):
            return []
        one = _Write(self._ledger, action, run)
        alike = dict.fromkeys(other for key in _keys(one) for other in self._alike.get(key, ()))
        return [
            (other.action, other.run)
            for other in alike
            if other.run.id != run.id and _same_thing(one, other)
            if not _both_kept(one, other) and not _is_under_way_elsewhere(one, other)
        ]


def rivals_of(ledger: Ledger, run: Run, action: Action) -> list[tuple[Action, Run]]:
    if not _can_have_rivals(action):
        return []
    return Rivals(ledger, ledger.actions.unfinished_like(action, run.user)).of(run, action)


def own(run: Run, rivals: Iterable[tuple[Action, Run]]) -> list[Action]:
    """Those that the same user asked for. A yes to the action withdraws them."""
    return [rival for rival, its_run in rivals if its_run.user == run.user]


def _can_have_rivals(action: Action) -> bool:
    return action.writes and not action.series


def _can_be_rival(action: Action) -> bool:
    """A call that has started stays one if a person approved it, since a crash may leave it so."""
    was_approved = bool(action.decided_by or action.passed)
    return action.writes and (action.status != ActionStatus.STARTED or (was_approved and not action.scope))


def _keys(write: _Write) -> list[tuple[str, ...]]:
    return [(write.action.call.tool, write.run.user), *([(write.action.about,)] if write.action.about else [])]


def _same_thing(one: _Write, other: _Write) -> bool:
    """Where policy and the tool do not say, the arguments decide, and doubt makes rivals."""
    a, b = one.action, other.action
    if a.call.tool != b.call.tool:  # Found by their `about`.
        return min(a.level or Level.READ, b.level or Level.READ) >= Level.BUSINESS_WRITE
    if a.about and b.about:
        return a.about == b.about
    if a.subject and b.subject:
        return a.subject == b.subject
    return a.signature == b.signature or one.target.may_be(other.target, one.conversation == other.conversation)


def _both_kept(one: _Write, other: _Write) -> bool:
    return bool(one.kept_with & other.ids or other.kept_with & one.ids)


def _is_under_way_elsewhere(one: _Write, other: _Write) -> bool:
    """A call that needs no yes is open for a moment before it starts. That is no request to choose against."""
    is_unasked = other.action.status == ActionStatus.APPROVED and not (other.action.decided_by or other.action.replaces)
    return is_unasked and other.run.status == RunStatus.RUNNING and one.conversation != other.conversation
