"""Decides whether a call runs, waits or is refused, and who may approve it. Only an explicit allow runs one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ledger.ledger import Ledger
from state.actions import Action, Level, Stage
from state.config.desks import Desk, ToolPolicy
from state.errors import NotAllowedError
from state.i18n import join, msg
from state.runs import Person, Run
from state.text.lists import all_of, any_of

ASKER: Stage = []


def check_may_ask(name: str, policy: ToolPolicy, person: Person) -> None:
    if policy.enabled is False:
        raise NotAllowedError(msg("{name} is turned off on this desk.", name=name))
    if policy.level == Level.IRREVERSIBLE and not (policy.enabled and policy.approvers):
        raise NotAllowedError(
            msg("{name} is L4, so it is off until the desk gives it enabled: true and approvers.", name=name)
        )
    if policy.roles and person.roles.isdisjoint(policy.roles):
        raise NotAllowedError(
            msg(
                "{name} needs the role {roles}, which {user} lacks.",
                name=name,
                roles=any_of(policy.roles),
                user=person.name,
            )
        )


def check_may_ask_now(ledger: Ledger, name: str, policy: ToolPolicy, user: str) -> None:
    """Roles can change while a run advances, so they are read afresh for a tool that needs one."""
    check_may_ask(name, policy, ledger.people.named(user) if policy.roles else Person(name=user))


@dataclass(frozen=True)
class Ruling:
    """What one call needs before it may run."""

    level: Level = Level.READ
    stages: tuple[Stage, ...] = ()
    about: str | None = None
    staff_note: str = ""

    def raised(self, level: Level, confirm: bool, approvers: Stage) -> "Ruling":
        """The person who asked goes first: staff are not troubled with what the user does not want."""
        needs_the_asker = confirm or (level >= Level.BUSINESS_WRITE and not approvers)
        wanted = [*([ASKER] if needs_the_asker else []), *self.stages, *([approvers] if approvers else [])]
        stages = tuple(stage for position, stage in enumerate(wanted) if stage not in wanted[:position])
        # A read that waits is still a read.
        floor = Level.BUSINESS_WRITE if stages and self.level != Level.READ else Level.READ
        return replace(self, level=max(self.level, level, floor), stages=stages)

    def pending(self, passed: Sequence[Stage]) -> list[Stage]:
        return [stage for stage in self.stages if stage not in passed]


def ruling_of(policy: ToolPolicy) -> Ruling:
    return Ruling().raised(policy.level, policy.confirm, policy.approvers)


def reason_to_wait(name: str, level: Level, pending: Sequence[Stage]) -> str:
    first, *later = (msg("the role {roles}", roles=any_of(stage)) if stage else "" for stage in pending)
    if first:
        needs = msg("{tool} ({level}) needs approval from {approver}.", tool=name, level=level, approver=first)
    else:
        needs = msg("{tool} ({level}) needs approval.", tool=name, level=level)
    return join(" ", [needs, msg("Then it goes to {approvers}.", approvers=all_of(later)) if later else ""])


def may_approve(person: Person, approvers: Stage, run: Run) -> bool:
    """Where a role is needed, nobody approves their own request."""
    if not approvers:
        return person.may_see(run.user)
    return person.name != run.user and not person.roles.isdisjoint(approvers)


def may_decide(person: Person, action: Action, run: Run) -> bool:
    """The owner can stand in for any desk's staff in a conversation, though never for an approver."""
    return (action.kind == "handover" and person.is_owner) or may_approve(person, action.approvers, run)


def checkers_of(action: Action, desk: Desk | None) -> Stage:
    """Who checks a call whose outcome is unknown. A customer cannot look into the company's systems."""
    return desk.handover.roles if desk and desk.handover else action.approvers


def may_withdraw(person: Person, action: Action, run: Run) -> bool:
    """The person who asked may, unless it is staff's check of an unknown outcome."""
    is_staffs_check = action.kind == "retry" and bool(action.approvers)
    return person.is_owner or (person.name == run.user and not is_staffs_check)


def sees_staff_notes(person: Person, action: Action, run: Run) -> bool:
    return person.is_owner or (bool(action.approvers) and may_approve(person, action.approvers, run))


def sees_failures(person: Person, run: Run) -> bool:
    """A cause may name the company's systems and settings, so it needs a role. A job's is about the notes."""
    return bool(person.roles) or run.job is not None


def check_may_decide(person: Person, action: Action, run: Run, approving: bool) -> None:
    """Whoever may approve may also reject."""
    if may_decide(person, action, run) or (not approving and may_withdraw(person, action, run)):
        return
    who = msg("Only the user who asked for it may.")
    if action.approvers:
        roles = any_of(action.approvers)
        who = msg("Only someone with the role {roles}, other than the user who asked for it, may.", roles=roles)
    raise NotAllowedError(join(" ", [msg("{user} may not decide {action}.", user=person.name, action=action.id), who]))
