"""What most commands share: the run service, who is asking, and how a run's command ends."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.output.memories import say_learned
from deskhand.cli.output.rules import say_notices
from deskhand.cli.output.terminal import Showing, can_ask, print_json, progress_bars, say
from state.i18n import msg

if TYPE_CHECKING:
    from graphs.memory import MemoryService
    from state.report import Report

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value, and never prompt.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would be done, and change nothing.")]
User = Annotated[str | None, typer.Option("--user", help="Act as this user, not as the owner.", show_default=False)]
Latest = Annotated[int | None, typer.Option(min=0, help="How many of the latest: 100, or all with --json.")]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, from `deskhand runs`.", show_default=False)]


def most_listed(limit: int | None, as_json: bool) -> int | None:
    """What a `Latest` option comes to. None is all."""
    return 100 if limit is None and not as_json else limit or None


class Session:
    """One command's settings, services and user."""

    def __init__(self, as_json: bool = False, user: str | None = None) -> None:
        from deskhand.api.agent import Agent
        from graphs.service import RunService
        from state.config.settings import Settings
        from state.runs import OWNER

        self.settings = Settings.load()
        self.service = RunService(self.settings, durability="exit")  # No client follows its steps.
        # Whoever can run this can read the home, so the command line takes their word for who they are.
        self.person = self.service.ledger.people.named(user or OWNER)
        self.agent = Agent(self.service, self.person.name)
        self.as_json = as_json
        self.interactive = not as_json and can_ask()

    @property
    def memory(self) -> "MemoryService":
        from graphs.memory import MemoryService

        return MemoryService(self.settings, self.service.ledger, self.person)

    def drive(self, work: Callable[[], Sequence["Report"]], ask: bool = True) -> None:
        """Do the work, put what waits to a person at a terminal, print the reports and set the exit code."""
        try:
            with progress_bars():
                reports = work()
            if self.interactive and ask:
                reports = [self.review(report) for report in reports]
        except KeyboardInterrupt:
            say(msg("Interrupted. Nothing is lost: see `deskhand runs`, then `deskhand resume RUN`."), aside=True)
            raise typer.Exit(130) from None
        self.show(reports)
        if any(report.status in ("stopped", "failed") for report in reports):
            raise typer.Exit(1)

    def review(self, report: "Report", showing: Showing = progress_bars) -> "Report":
        from deskhand.cli.review import InteractiveReview

        review = InteractiveReview(self.service, self.person, showing)
        # What an earlier run left waiting is listed in the report, but not asked a second time.
        while review.ask_about(self.service.approvals(self.person, report.run, to_decide=True), _so_far(report)):
            report = self.agent.report(report.run)
        return report

    def show(self, reports: Sequence["Report"]) -> None:
        from deskhand.cli.output.reports import show_report

        if self.as_json:
            print_json(reports[0] if len(reports) == 1 else reports)
        else:
            for report in reports:
                show_report(report)
                say_learned(self.memory.told_in(report.run))
                say_notices(report.rule_notices)


def _so_far(report: "Report") -> str:
    return report.answer if any(item.path for item in report.items or ()) else ""
