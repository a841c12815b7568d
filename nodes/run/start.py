"""Checks a request and opens its run. Every front door comes through here."""

import os
import shutil
import time
from importlib.resources import as_file, files
from pathlib import Path

from ledger.tables.contents import storable
from librarian.rules import read_rules
from nodes.playbooks.tidy.folders import known_libraries
from nodes.services import Services
from state.config.secrets import redact
from state.config.settings import Settings
from state.errors import NotAllowedError, UsageError
from state.runs import MANAGER_DESK, NOTES_DESK, TIDY_DESK, Job, Person, Request, Run
from tools.policy.desk_access import check_may_open, check_may_use, first_tool

WEEK = 7 * 86_400
LONGEST_GOAL = 100_000


def open_run(services: Services, run_id: str, thread: str, person: Person, request: Request) -> Run:
    """Opening the same id again gives the same run."""
    if existing := services.ledger.runs.find(run_id):
        return existing
    settings, job = services.settings, request.job
    inbox, library = settings.config.notes.inbox, settings.config.notes.library
    desk = admitted_desk(services, person, request, thread)
    if job and job.name == "tidy":
        library = usable_library(job.library or library)
        inbox = job.inbox or known_libraries(settings, services.ledger).get(library)
        inbox = usable_folder("inbox", inbox) if inbox and (job.inbox or inbox.is_dir()) else None
        goal = f"Tidy {library / job.folder}"
    elif job:
        inbox, library = _folders(settings, job, run_id)
        goal = f"Organise {inbox} into {library}"
    else:
        settings.required_model(desk)
        goal = _checked_goal(request.goal)
    now = time.time()
    run = Run(
        id=run_id,
        thread=thread,
        user=person.name,
        desk=desk,
        goal=goal,
        job=job,
        inbox=inbox,
        library=library,
        dry_run=request.dry_run or bool(job and job.dry_run),
        started_at=now,
        updated_at=now,
    )
    services.toolbox(run)  # A desk that is set up wrongly is refused before anything is recorded.
    with services.ledger.transaction():
        services.ledger.threads.claim(thread, person.name)
        services.ledger.runs.add(run)
    return run


def admitted_desk(services: Services, person: Person, request: Request, thread: str) -> str:
    """The request's desk, if the person may use it. This comes first, since other refusals name the owner's folders."""
    job = request.job
    if job:
        check_may_name_folders(job, person)
        desk = request.desk or (TIDY_DESK if job.name == "tidy" else NOTES_DESK)
    else:
        desk = choose_desk(services, request.desk, thread)
    services.settings.desk(desk)
    check_may_use(services.settings.config, person, desk, job, first_tool(job))
    check_may_open(services.settings.config, services.ledger, person, thread)
    return desk


def choose_desk(services: Services, named: str | None, thread: str) -> str:
    """With none named: the desk that the thread was at, or else the only one, or else the manager."""
    if named:
        return named
    if earlier := services.ledger.runs.latest(thread=thread, limit=1):
        return earlier[0].desk
    team = services.settings.desk(MANAGER_DESK).team
    return team[0] if len(team) == 1 else MANAGER_DESK


def _checked_goal(goal: str) -> str:
    if not goal.strip():
        raise UsageError("The goal is empty. Say what you want, or send a job.")
    if len(goal) > LONGEST_GOAL:
        raise UsageError(f"The goal has {len(goal):,} characters, and the limit is {LONGEST_GOAL:,}.")
    return redact(storable(goal))


def _folders(settings: Settings, job: Job, run_id: str) -> tuple[Path, Path]:
    if job.name == "demo":
        scratch = settings.folder("demo", run_id)
        with as_file(files("deskhand") / "sample") as sample:
            shutil.copytree(sample, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for note in (scratch / "library").rglob("*.md"):  # As in real use, the library is older than the inbox.
            os.utime(note, (time.time() - WEEK,) * 2)
        return scratch / "inbox", scratch / "library"
    return job_folders(settings, job)


def check_may_name_folders(job: Job, person: Person) -> None:
    if (job.inbox or job.library) and not person.is_owner:
        raise NotAllowedError("Only the owner may name folders on this machine. Leave out inbox and library.")


def job_folders(settings: Settings, job: Job) -> tuple[Path, Path]:
    inbox = usable_folder("inbox", job.inbox or settings.config.notes.inbox)
    library = usable_library(job.library or settings.config.notes.library)
    check_apart(inbox, library)
    return inbox, library


def check_apart(inbox: Path, library: Path) -> None:
    if library.is_relative_to(inbox):
        raise UsageError(f"The library {library} must not be the inbox or lie inside it. The reverse is fine.")


def usable_library(path: Path | None) -> Path:
    """A mistake in its rules is told at once, even where the job would not come to read them."""
    library = usable_folder("library", path)
    read_rules(library)
    return library


def usable_folder(role: str, path: Path | None) -> Path:
    if path is None:
        raise UsageError(f"No {role} is set. Name it (deskhand organize INBOX --library DIR), or run: deskhand init")
    try:
        folder = path.expanduser().resolve()
        str(folder).encode()
        next(folder.iterdir(), None)
    except OSError as error:
        raise UsageError(f"Cannot use {path} as the {role}: {error.strerror}.") from error
    except (ValueError, RuntimeError) as error:
        raise UsageError(f"Cannot use {path!a} as the {role}: it is not a valid UTF-8 path.") from error
    return folder
