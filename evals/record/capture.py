"""Turns a run, with the turns of its thread that led to it, into a case."""

import os
import re
import shutil
from pathlib import Path

from pathvalidate import is_valid_filename
from pydantic import BaseModel

from evals.harness.case_files import FIXTURE_SUFFIX, load_case, own_cases
from evals.harness.run_case import run_case
from evals.harness.snapshots import Drift, first_drift, write_snapshot
from evals.harness.thread import ThreadRecord
from evals.harness.transcript import TranscriptLine, transcript_of
from evals.record.case_from_thread import CaseFromThread
from evals.scripted import ScriptedEndpoint
from graphs.service import RunService
from ledger.ledger import Ledger
from state.config.edit import editing_config
from state.errors import DeskhandError, NotAllowedError, UsageError
from state.i18n import LocalizableStr, msg
from state.memories import ERASED
from state.runs import SAY, Person, Run, RunStatus
from state.status_names import status_name


class CapturedCase(BaseModel):
    """A new case's name and path, and whether it passes."""

    name: str
    path: Path
    passes: bool
    warnings: list[LocalizableStr]


def capture(
    service: RunService,
    person: Person,
    run_id: str,
    folder: Path | None = None,
    name: str | None = None,
    origin: str | None = None,
    config: Path | None = None,
) -> CapturedCase:
    """Writes the case, replays it once and keeps that as its snapshot. Nothing is overwritten."""
    if not person.is_owner:
        raise NotAllowedError(msg("Only the owner may make a case, since it is a copy of real data on this machine."))
    if config and not config.is_file():
        raise UsageError(msg("There is no config file {path}.", path=config))
    run = service.run(person, service.ledger.runs.top(service.run(person, run_id)).id)
    if run.status in (RunStatus.RUNNING, RunStatus.INTERRUPTED):
        raise UsageError(
            msg(
                "Run {run} is {status}. Let it end, or: deskhand resume {run}",
                run=run.id,
                status=status_name(run.status),
            )
        )
    path = _new_path(folder or own_cases(service.settings), name or _name_for(run))
    fixture = path.with_suffix(FIXTURE_SUFFIX)
    turns = (each for each in service.ledger.runs.latest(thread=run.thread) if each.started_at <= run.updated_at)
    thread = ThreadRecord(service.ledger, [member for turn in turns for member in service.ledger.runs.family(turn)])
    _check_whole(thread, service.ledger)
    writer = CaseFromThread(service, thread, run, fixture)
    try:
        written = writer.case(service.report(person, run.id), origin)
        with editing_config(path) as new:
            if config:
                new["config"] = Path(os.path.relpath(config.resolve(), path.parent.resolve())).as_posix()
            new.update(written)
    except (OSError, DeskhandError) as error:
        shutil.rmtree(fixture, ignore_errors=True)
        raise (
            error
            if isinstance(error, DeskhandError)
            else UsageError(msg("Cannot make the case: {error}.", error=error))
        ) from error
    case = load_case(path)
    with ScriptedEndpoint() as endpoint:
        case_run = run_case(case, service.settings, endpoint)
    write_snapshot(case, case_run.transcript)
    problems = case_run.problems
    if not run.job and (drift := _departure(transcript_of(thread), case_run.transcript)):
        writer.warnings.append(msg("The replay is not quite the run. {drift}:\n{diff}", drift=drift, diff=drift.diff))
    return CapturedCase(name=case.name, path=path, passes=not problems, warnings=writer.warnings + problems)


def _check_whole(thread: ThreadRecord, ledger: Ledger) -> None:
    traced = {event.run for event in thread.events if event.kind == "node"}
    if any((event.kind, event.name) == ("decision", SAY) for event in thread.events):
        raise UsageError(msg("Staff wrote on this thread unasked, which a case cannot hold."))
    for run in thread.runs:
        if run.client:
            raise UsageError(
                msg("Run {run} is a call from an MCP client, so there is no conversation to replay.", run=run.id)
            )
        if ledger.attachments.of_run(run.id):
            raise UsageError(msg("Run {run} has attached files, which a case cannot hold.", run=run.id))
        is_redacted = any(not event.text for event in thread.model_calls if event.run == run.id)
        if run.reason == ERASED or is_redacted or not (run.job or run.id in traced):
            raise UsageError(
                msg("The record of run {run} was pruned or forgotten, so it cannot be replayed.", run=run.id)
            )


def _departure(real: list[TranscriptLine], replayed: list[TranscriptLine]) -> Drift | None:
    """An endpoint's failure is worded anew on the way, so endings are left to the case's expectations."""
    return first_drift(*([line for line in lines if line.kind != "end"] for lines in (real, replayed)))


def _name_for(run: Run) -> str:
    words = run.job.name if run.job else "-".join(re.findall(r"[^\W_]+", run.goal.lower()))[:30].strip("-")
    return f"{words or run.desk}-{run.id[:6]}"


def _new_path(folder: Path, name: str) -> Path:
    name = name.removesuffix(".yaml")
    if not is_valid_filename(name + FIXTURE_SUFFIX, platform="universal") or name.startswith(("_", ".")):
        raise UsageError(
            msg("{name} cannot name a case. Use a plain file name that starts with a letter or digit.", name=repr(name))
        )
    path = folder / f"{name}.yaml"
    if path.exists() or path.with_suffix(FIXTURE_SUFFIX).exists():
        raise UsageError(msg("There already is a case {path}. Give another --name, or delete it.", path=path))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(msg("Cannot use {folder} for cases: {cause}.", folder=folder, cause=error.strerror)) from error
    return path
