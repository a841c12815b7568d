"""Who is calling a desk, and which runs are theirs to see."""

from dataclasses import dataclass
from datetime import date

from graphs.service import RunService, thread_id
from nodes.run.start import admitted_desk
from state.errors import NotFoundError, UsageError
from state.i18n import msg
from state.runs import Person, Request, Run
from state.text.clip import clip
from tools.toolbox import Toolbox

LONGEST_NAME = 64


def client_name(given: str | None) -> str:
    """A client names itself, so the name is only a label."""
    return "".join(filter(str.isprintable, given or "")).strip()[:LONGEST_NAME] or "MCP"


@dataclass(frozen=True)
class Caller:
    """One user's client at one desk."""

    service: RunService
    desk: str
    user: str
    client: str = client_name(None)
    can_ask: bool = False  # Whether a decision may be put to the user through the client.
    console: str | None = None  # Its address, if it is known to be running.

    @property
    def person(self) -> Person:
        """Read each time, since a client outlasts its user's roles."""
        return self.service.ledger.people.named(self.user)

    @property
    def thread(self) -> str:
        """The protocol has no conversations. A day's calls share one, so that it neither grows nor stays for ever."""
        return thread_id(self.user, f"mcp {self.desk} {self.client} {date.today()}")

    def check_admitted(self) -> None:
        admitted_desk(self.service.services, self.person, Request(desk=self.desk), self.thread)
        if not self.service.settings.desk(self.desk).tools:
            raise UsageError(
                msg("The {desk} desk has no tools of its own. Choose one from: deskhand tools list", desk=self.desk)
            )

    def toolbox(self) -> Toolbox:
        run = Run.unrecorded(self.user, self.desk).model_copy(update={"client": self.client})
        return self.service.services.toolbox(run)

    def run_of(self, call: str) -> Run:
        """From the id of a call or of its run. What the user did in any other way is not for a client's model."""
        found = self.service.ledger.runs.find(call.partition("-")[0])
        if not (found and found.client and (found.user, found.desk) == (self.user, self.desk)):
            raise NotFoundError(
                msg("There is no call {call}. check_call with no id lists the latest.", call=clip(call, LONGEST_NAME))
            )
        return self.service.run(self.person, found.id)
