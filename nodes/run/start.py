"""Checks a request and opens its run. Every run starts here."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ledger.tables.contents import storable
from nodes.playbooks.playbook import Setup
from nodes.playbooks.registry import checked_job, playbook_class
from nodes.run.files import read_files
from nodes.run.subagents import staff_holder
from nodes.run.variables import checked_variables, store_variables
from nodes.services import Services
from state.config.secrets import redact
from state.config.settings import Settings
from state.errors import DeskSetupError, NotAllowedError, UsageError
from state.i18n import msg
from state.playbooks import playbook_spec
from state.runs import MANAGER_DESK, Job, Person, Request, Run
from tools.policy.desk_access import check_may_open, check_may_use, first_tool

LONGEST_GOAL = 100_000
ONLY_FILES = msg("(See the attached files.)")


def open_run(services: Services, run_id: str, thread: str, person: Person, request: Request) -> Run:
    """Opening the same id again gives the same run."""
    if existing := services.ledger.runs.find(run_id):
        return existing
    settings, job = services.settings, request.job and checked_job(request.job)
    desk = admitted_desk(services, person, request, thread)
    if job:
        setup = playbook_class(job.name).set_up(settings, services.ledger, job, run_id)
    else:
        if not request.client:
            check_has_model(settings, desk)
        goal = request.goal if request.goal.strip() or not request.files else ONLY_FILES
        setup = Setup(_checked_goal(goal), settings.config.notes.inbox, settings.config.notes.library)
    now = time.time()
    run = Run(
        id=run_id,
        thread=thread,
        user=person.name,
        desk=desk,
        goal=setup.goal,
        job=job,
        inbox=setup.inbox,
        library=setup.library,
        dry_run=request.dry_run or bool(job and job.dry_run),
        client=request.client,
        started_at=now,
        updated_at=now,
    )
    with _as_setup_error():
        services.toolbox(run)  # A desk that is set up wrongly is refused before anything is recorded.
    variables, attachments = checked_variables(settings, request.context), read_files(run_id, request.files)
    with services.ledger.transaction():
        services.ledger.threads.claim(thread, person.name)
        services.ledger.runs.add(run)
        store_variables(services.ledger, run, variables)
        for attachment, file in zip(attachments, request.files, strict=True):
            services.ledger.attachments.add(run, attachment, file.data)
    return run


def check_has_model(settings: Settings, desk: str) -> None:
    with _as_setup_error():
        settings.required_model(desk)


@contextmanager
def _as_setup_error() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise DeskSetupError(str(error)) from error


def admitted_desk(services: Services, person: Person, request: Request, thread: str) -> str:
    """The request's desk, if the person may use it. This comes first, since other refusals name the owner's folders."""
    job = request.job
    if job and request.files:
        raise UsageError(msg("A job takes no files. Put them in the inbox, or send them with a message alone."))
    if job:
        check_may_name_folders(job, person)
        desk = request.desk or playbook_spec(job.name).desk
    else:
        desk = choose_desk(services, request.desk, thread)
    services.settings.desk(desk)
    check_may_use(services.settings.config, person, desk, job, first_tool(job))
    check_may_open(services.settings.config, services.ledger, person, thread)
    return desk


def choose_desk(services: Services, named: str | None, thread: str) -> str:
    """With none named: the desk that the thread was at, or else the only one, or else the manager.

    A thread that staff hold stays where they can see it.
    """
    if named and not staff_holder(services.ledger, services.settings, thread):
        return named
    if earlier := services.ledger.runs.latest(thread=thread, limit=1):
        return earlier[0].desk
    team = services.settings.desk(MANAGER_DESK).team
    return team[0] if len(team) == 1 else MANAGER_DESK


def _checked_goal(goal: str) -> str:
    if not goal.strip():
        raise UsageError(msg("The goal is empty. Say what you want, or send a job."))
    if len(goal) > LONGEST_GOAL:
        raise UsageError(
            msg("The goal has {count:,} characters, and the limit is {limit:,}.", count=len(goal), limit=LONGEST_GOAL)
        )
    return redact(storable(goal))


def check_may_name_folders(job: Job, person: Person) -> None:
    if (job.inbox or job.library) and not person.is_owner:
        raise NotAllowedError(msg("Only the owner may name folders on this machine. Leave out inbox and library."))
