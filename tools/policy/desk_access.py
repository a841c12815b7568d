"""Checks who may use a desk and the owner's notes.

It is asked at every call, since a run can outlast its user's roles.
"""

from ledger.ledger import Ledger
from state.actions import ActionStatus
from state.config.desks import ToolPolicy
from state.config.schema import Config
from state.errors import NotAllowedError
from state.i18n import msg
from state.playbooks import playbook_spec
from state.runs import NOTES_DESK, Job, Person
from state.text.lists import any_of
from tools.contract import Context


def missing_roles(config: Config, person: Person, desk: str, job: Job | None, notes_tool: str | None) -> list[str]:
    """The roles of which the person needs one and has none. Empty if they may go ahead.

    `notes_tool` names a built-in tool that reads or changes notes. Where neither it nor its desk sets `roles`, those of
    the notes desk hold, so that listing such a tool does not open the library to everyone.
    """
    if job and (spec := playbook_spec(job.name)).scratch and desk == spec.desk:
        return []  # It works on a scratch copy of the sample notes.
    own = config.desks.get(desk)
    if own and not own.admits(person):
        return own.roles
    written = [own, own.tools.get(notes_tool)] if own and notes_tool else []
    if not notes_tool or any(each and "roles" in each.model_fields_set for each in written):
        return []
    notes = config.desks[NOTES_DESK]
    return [] if notes.admits(person) else notes.roles


def check_may_use(config: Config, person: Person, desk: str, job: Job | None, notes_tool: str | None) -> None:
    if roles := missing_roles(config, person, desk, job, notes_tool):
        raise NotAllowedError(
            msg(
                "The {desk} desk needs a role that {name} lacks: {roles}. The owner can change that with "
                "desks.{desk}.roles in the config.",
                desk=desk,
                name=person.name,
                roles=any_of(roles),
            )
        )


def first_tool(job: Job | None) -> str | None:
    return playbook_spec(job.name).survey_tool if job else None


def may_open(config: Config, ledger: Ledger, person: Person, thread: str) -> bool:
    """For the thread's own user. Its traces, previews and prompts quote the notes that its runs read."""
    runs = [] if person.is_owner else ledger.runs.on_notes(thread)
    return not any(missing_roles(config, person, run.desk, run.job, first_tool(run.job)) for run in runs)


def check_may_open(config: Config, ledger: Ledger, person: Person, thread: str) -> None:
    if not may_open(config, ledger, person, thread):
        raise NotAllowedError(
            msg(
                "Thread {thread} holds notes that {name} may no longer read. Start a new one, or ask the owner.",
                thread=thread,
                name=person.name,
            )
        )


def policy_for(context: Context, person: Person, name: str, policy: ToolPolicy, uses_notes: bool) -> ToolPolicy:
    """A tool's policy as it holds for one person: with the roles that they lack, so that the gate refuses it."""
    run = context.run
    roles = missing_roles(context.settings.config, person, run.desk, run.job, name if uses_notes else None)
    return policy.model_copy(update={"roles": roles}) if roles else policy


def check_may_undo(context: Context, person: Person) -> None:
    """Taking a change back is a change too."""
    if person.is_owner:
        return
    runs = {each.id: each for each in context.ledger.runs.family(context.run)}
    for action in context.ledger.actions.of_family(context.run, ActionStatus.DONE, ActionStatus.STARTED):
        if action.writes:
            run = runs[action.run]
            check_may_use(context.settings.config, person, run.desk, run.job, action.scope and action.call.tool)
