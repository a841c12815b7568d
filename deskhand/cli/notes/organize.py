"""`deskhand organize` and `deskhand demo`."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from deskhand.cli.output.terminal import say
from deskhand.cli.session import AsJson, DryRun, Session
from state.errors import UsageError
from state.i18n import msg

Library = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of topic folders.", show_default=False)]
UseModel = Annotated[
    bool | None,
    typer.Option("--use-model/--no-use-model", help="Whether notes may go to the model. It is kept for the library."),
]
Subfolders = Annotated[
    Literal["auto", "whole", "split"] | None,
    typer.Option(help="Move each subfolder of the inbox whole, or split it into notes. auto keeps exports whole."),
]


def organize(
    inbox: Annotated[Path | None, typer.Argument(metavar="[INBOX]", help="The folder of new notes.")] = None,
    library: Library = None,
    dry_run: DryRun = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep running, and handle files as they arrive.")] = False,
    quiet_seconds: Annotated[
        float | None, typer.Option(min=0, help="With --watch, how long a note must have gone unchanged. Default: 300.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before a library's first organise.")] = False,
    ask_again: Annotated[bool, typer.Option("--ask-again", help="Ask about the notes that you rejected, too.")] = False,
    subfolders: Subfolders = None,
    use_model: UseModel = None,
    as_json: AsJson = False,
) -> None:
    """File an inbox's notes into a library, set copies aside and propose merges."""
    from nodes.playbooks.folders import job_folders
    from state.runs import Job, Request

    if quiet_seconds is not None and not (watch and math.isfinite(quiet_seconds)):
        raise UsageError(msg("--quiet-seconds takes a number of seconds, and goes with --watch."))
    session = Session(as_json)
    inbox, library = job_folders(session.settings, Job(inbox=inbox, library=library))
    confirm = session.interactive and not yes and not session.service.ledger.runs.has_worked_on(library)
    folders: dict[str, object] = {"inbox": inbox, "library": library}
    options = folders | {"confirm": confirm, "use_model": use_model, "subfolders": subfolders, "ask_again": ask_again}
    if watch:
        from deskhand.cli.notes.watch import watch_inbox

        watch_inbox(session, Request(job=Job.model_validate(options), dry_run=dry_run), quiet_seconds)
    else:
        session.drive(lambda: [session.agent.job("organize", dry_run=dry_run, **options)])


def demo(
    which: Annotated[Literal["notes", "support"], typer.Argument(metavar="[notes|support]")] = "notes",
    port: Annotated[int, typer.Option(min=1, max=65535, help="For the support demo's console.")] = 2026,
    as_json: AsJson = False,
) -> None:
    """Organise a scratch copy of some sample notes or, with `support`, start a support desk on an example shop."""
    if which == "support":
        from deskhand.cli.admin.support_demo import support_demo

        support_demo(port, as_json)
    else:
        _notes_demo(as_json)


def _notes_demo(as_json: bool) -> None:
    from deskhand.cli.output.approvals import show_approval
    from state.report import Report

    session = Session(as_json)

    def work() -> list[Report]:
        report = session.agent.job("demo")
        if not as_json:
            library = session.service.run(session.person, report.run).library
            folder = library and library.parent
            say(msg("Your own notes are not touched. The sample is in {folder}", folder=folder), "dim")
            for approval in report.approvals:
                show_approval(approval)
            say()
        return [report]

    session.drive(work, ask=False)
