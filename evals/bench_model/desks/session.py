"""One user's conversation with a desk, in a home of its own."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from evals.bench_model.desks.fixtures import CONFIG, FIXTURES, Fixture
from graphs.service import RunService
from state.actions import Action, Decision
from state.config.edit import editing_config
from state.config.settings import Settings, read_config
from state.report import Approval, Report
from state.runs import Request

THREAD = "benchmark"


@dataclass(frozen=True)
class Endpoint:
    """The model under test. A timeout of None leaves Deskhand's default."""

    url: str
    model: str
    timeout: float | None = None


class Session:
    """Sends messages as `deskhand run --thread` does, and approves every call that waits."""

    def __init__(self, service: RunService, fixture: Fixture) -> None:
        self.service, self.fixture = service, fixture
        self.person = service.ledger.people.named(fixture.user)
        self._question: Approval | None = None

    def send(self, message: str) -> Report:
        """If the last message ended with a question to the user, this one answers it."""
        if self._question:
            reply = Decision(action=self._question.id, approve=True, message=message)
            (report,) = self.service.decide(self.person, [reply])
        else:
            report = self.service.start(self.person, Request(goal=message, desk=self.fixture.desk), THREAD)
        while waiting := next((each for each in report.approvals if each.kind in ("approval", "choice")), None):
            approver = self.service.ledger.people.named(next(iter(waiting.approvers), self.fixture.user))
            (report,) = self.service.decide(approver, [Decision(action=waiting.id, approve=True)])
        self._question = next((each for each in report.approvals if each.kind == "question"), None)
        return report

    def actions(self) -> list[Action]:
        ledger = self.service.ledger
        return [action for run in reversed(ledger.runs.latest()) for action in ledger.actions.of_run(run.id)]


@contextmanager
def open_session(desk: str, endpoint: Endpoint) -> Iterator[Session]:
    with (
        TemporaryDirectory(prefix="deskhand-bench-") as folder,
        patch.dict(os.environ, OPENAI_BASE_URL=endpoint.url, DESKHAND_MODEL=endpoint.model),
    ):
        home = Path(folder).resolve() / "home"
        home.mkdir()
        with FIXTURES[desk](home) as fixture:
            if endpoint.timeout:
                with editing_config(home / CONFIG) as config:
                    config["endpoint"] = {"timeout": endpoint.timeout}
            settings = Settings(home, home / CONFIG, read_config(home / CONFIG))
            with closing(RunService(settings, durability="exit")) as service:
                yield Session(service, fixture)
