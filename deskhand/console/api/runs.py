"""Listing, starting, stopping, resuming and undoing runs."""

from functools import partial
from typing import Any

from pydantic import Field

from deskhand.console.calls import ApiCall, Console, Dates, Form, QueuedResponse
from deskhand.console.views.runs import run_summary
from deskhand.server.requests.inputs import check_request
from deskhand.services.apologies import report_for
from graphs.service import thread_id
from graphs.threads import check_not_overtaken, is_overtaken
from nodes.playbooks.folders import job_folders
from state.errors import DeskhandError
from state.i18n import msg
from state.playbooks import default_playbook
from state.runs import Job, Request, RunStatus
from state.text.clip import clip

PAGE = 25
_UNFINISHED = (RunStatus.RUNNING, RunStatus.WAITING)


class RunFilter(Dates):
    """The query that filters a list of runs."""

    status: RunStatus | None = None
    desk: str = ""
    text: str = ""
    before: float | None = None


class StartForm(Form):
    """The body that starts a run."""

    goal: str = ""
    desk: str | None = None
    job: Job | None = None
    dry_run: bool = False
    thread: str | None = None


class UndoSelection(Form):
    """The request that limits an undo to some actions."""

    only: list[str] = Field(default=[], description="Action ids. Empty means the whole run.")


def listing(console: Console, call: ApiCall) -> object:
    wanted = call.query(RunFilter)
    # Whether a run is interrupted is not stored, so every unfinished one is looked at.
    is_derived = wanted.status in (*_UNFINISHED, RunStatus.INTERRUPTED)
    statuses = _UNFINISHED if is_derived else [wanted.status] if wanted.status else []
    console.service.sweep()
    rows: list[dict[str, Any]] = []
    before, words = wanted.before, console.text_index.words(wanted.text)
    while True:
        found = console.listings.runs(
            statuses=statuses,
            desk=wanted.desk,
            user=call.user,
            words=words,
            span=wanted.span,
            before=before,
            limit=PAGE,
        )
        current = [run_summary(console, call.person, run) for run in found]
        rows += [row | {"goal": clip(row["goal"], 300)} for row in current if wanted.status in (None, row["status"])]
        before = found[-1].started_at if len(found) == PAGE else None
        if before is None or len(rows) >= PAGE:
            return {"runs": rows, "next": before}


def start(console: Console, call: ApiCall) -> object:
    asked = call.body(StartForm)
    request, thread = Request.model_validate(asked, from_attributes=True), thread_id(call.person.name, asked.thread)
    check_request(request, console.service.services, call.person, thread)
    if console.service.thread_locks.is_held(thread):
        raise DeskhandError(msg("This conversation is still working. Send your message when it has answered."))
    if request.job and _is_first_organise(console, request.job):
        request.job = request.job.model_copy(update={"confirm": True})  # As at the command line.
    return QueuedResponse(console.work.start(call.person, request, thread), partial(run_summary, console, call.person))


def _is_first_organise(console: Console, job: Job) -> bool:
    runs, settings = console.ledger.runs, console.service.settings
    return job.name == default_playbook() and not runs.has_worked_on(job_folders(settings, job)[1])


def head(console: Console, call: ApiCall) -> object:
    run = call.run(console)
    return run_summary(console, call.person, run) | {
        "may_undo": console.service.has_anything_to_undo(run),
        "is_overtaken": is_overtaken(console.ledger, run),
    }


def whole_report(console: Console, call: ApiCall) -> object:
    return report_for(console.ledger, call.person, call.run(console), call.agent(console).report(call.path["run"]))


def resume(console: Console, call: ApiCall) -> object:
    call.body(Form)
    run = call.run(console)
    check_not_overtaken(console.ledger, run)
    console.work.wake(run.id, call.person)
    return run_summary(console, call.person, run)


def stop(console: Console, call: ApiCall) -> object:
    call.body(Form)
    run = call.run(console)
    console.work.stop(run, call.person)
    return run_summary(console, call.person, run)


def undo_preview(console: Console, call: ApiCall) -> object:
    return call.agent(console).undo(call.path["run"], only=call.body(UndoSelection).only, dry_run=True)


def undo(console: Console, call: ApiCall) -> object:
    run = call.run(console)
    work = partial(call.agent(console).undo, run.id, only=call.body(UndoSelection).only)
    return QueuedResponse(console.work.queue.submit(call.person.name, console.ledger.runs.top(run).thread, work))


def make_case(console: Console, call: ApiCall) -> object:
    from evals.record.capture import capture

    call.body(Form)
    return capture(console.service, call.person, call.path["run"])
