"""What one person can ask of Deskhand. The Python API, the command line and the console all call this."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from copy import copy
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from deskhand.api.events import RunEvent, events_of
from graphs.service import RunService, thread_id
from nodes.playbooks.registry import checked_job
from state.actions import Decision
from state.attachments import File
from state.errors import UsageError
from state.i18n import msg
from state.report import Approval, Report, RunSummary, UndoReport
from state.runs import Person, Request

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig
    from langgraph.graph.state import CompiledStateGraph

StrPath = str | PathLike[str]
RunRef = str | Report | RunSummary
T = TypeVar("T")
_holds_a_thread: ContextVar[bool] = ContextVar("holds_a_thread", default=False)


class Agent:
    """A run service, as one person uses it. Each method returns what its command prints with `--json`."""

    def __init__(self, service: RunService, user: str) -> None:
        self._service = service
        self._user = _checked_user(user)

    def as_user(self, name: str) -> Self:
        """The same home, as another user. Whoever can open the home is taken at their word."""
        other = copy(self)
        other._user = _checked_user(name)
        return other

    def run(
        self,
        goal: str,
        *,
        desk: str | None = None,
        thread: str | None = None,
        dry_run: bool = False,
        files: Sequence[StrPath] = (),
        context: Mapping[str, object] | None = None,
    ) -> Report:
        """Let the model work toward a goal, until it ends or waits. `goal` counts as the user's own words."""
        attached = [File.at(Path(each)) for each in _listed(files)]
        request = Request(goal=goal, desk=desk, dry_run=dry_run, files=attached, context=dict(context or {}))
        return self._start(request, thread)

    def stream(
        self,
        goal: str,
        *,
        desk: str | None = None,
        thread: str | None = None,
        dry_run: bool = False,
        files: Sequence[StrPath] = (),
        context: Mapping[str, object] | None = None,
    ) -> Generator[RunEvent | Report, None, None]:
        """As `run`, but yields events as they happen, and the report last."""
        return events_of(
            lambda: self.run(goal, desk=desk, thread=thread, dry_run=dry_run, files=files, context=context)
        )

    def organize(
        self,
        inbox: StrPath | None = None,
        library: StrPath | None = None,
        *,
        dry_run: bool = False,
        only: Sequence[str] = (),
        use_model: bool | None = None,
        subfolders: Literal["auto", "whole", "split"] | None = None,
        ask_again: bool = False,
    ) -> Report:
        """File an inbox's notes into a library. A folder that is left out is the config's."""
        options = {"only": _listed(only), "use_model": use_model, "subfolders": subfolders, "ask_again": ask_again}
        return self.job("organize", inbox=inbox, library=library, dry_run=dry_run, **options)

    def job(self, name: str, /, **options: Any) -> Report:
        """Start any playbook, such as `tidy` or `demo`."""
        return self._start(Request(job=checked_job(options | {"name": name})))

    def approvals(self, run: RunRef | None = None) -> list[Approval]:
        """What waits for a decision."""

        def waiting() -> list[Approval]:
            known = None if run is None else self._service.ledger.runs.get(_run_id(run)).id
            return self._service.approvals(self._person, known)

        return self._work(waiting)

    def approve(
        self,
        action: str | Approval,
        *,
        choose: int | None = None,
        edit: dict[str, Any] | None = None,
        answer: str = "",
        keep_both: bool = False,
    ) -> Report:
        """Say yes to one action, and carry its run on. Options are counted from 1."""
        yes = Decision(action=_id(action), approve=True, choose=choose, edit=edit, message=answer, keep_both=keep_both)
        return self.decide([yes])[0]

    def reject(self, action: str | Approval, *, reason: str = "") -> Report:
        """Say no to one action, and carry its run on."""
        return self.decide([Decision(action=_id(action), approve=False, message=reason)])[0]

    def decide(self, decisions: Sequence[Decision]) -> list[Report]:
        """Record all of the decisions or, if one is refused, none. Gives a report for each run."""
        return self._work(lambda: self._service.decide(self._person, decisions))

    def resume(self, run: RunRef) -> Report:
        """Carry on a run that was interrupted, waits, or failed at its model endpoint."""
        return self._work(lambda: self._service.resume(self._person, _run_id(run)))

    def undo(self, run: RunRef, *, only: Sequence[str] = (), dry_run: bool = False) -> UndoReport:
        """Take back what a run changed, and withdraw what it left waiting. `only` names single notes."""
        undo = self._service.undo_preview if dry_run else self._service.undo
        return self._work(lambda: undo(self._person, _run_id(run), _listed(only)))

    def report(self, run: RunRef) -> Report:
        """A run as it stands now."""
        return self._work(lambda: self._service.report(self._person, _run_id(run)))

    def runs(self, limit: int | None = 50) -> list[RunSummary]:
        """The latest runs, newest first."""
        return [RunSummary.of(run) for run in self._work(lambda: self._service.runs(self._person, limit))]

    @property
    def graph(self) -> "CompiledStateGraph[Any, Any, Any, Any]":
        """The compiled LangGraph graph. Invoke it inside `thread()`, with a dict as its input."""
        return self._service.graph

    @contextmanager
    def thread(self, name: str | None = None) -> Iterator["RunnableConfig"]:
        """Make a conversation this user's and lock it. Gives the config with which to invoke `graph` on it."""
        thread = thread_id(self._user, name)
        self._work(lambda: self._service.ledger.threads.claim(thread, self._user))
        with self._scope(), self._service.thread_locks.hold(thread):
            token = _holds_a_thread.set(True)
            try:
                yield {"configurable": {"thread_id": thread}}
            finally:
                _holds_a_thread.reset(token)

    @property
    def _person(self) -> Person:
        """Read each time, since a program can outlast its user's roles."""
        return self._service.ledger.people.named(self._user)

    def _start(self, request: Request, thread: str | None = None) -> Report:
        return self._work(lambda: self._service.start(self._person, request, thread))

    def _work(self, work: Callable[[], T]) -> T:
        if _holds_a_thread.get():  # It could wait for ever for the lock that its caller holds.
            raise UsageError(msg("Inside `with agent.thread()`, use only agent.graph. Make this call after the block."))
        with self._scope():
            return work()

    def _scope(self) -> AbstractContextManager[object]:
        """What each piece of work runs within."""
        return nullcontext()


def _id(action: str | Approval) -> str:
    return action.id if isinstance(action, Approval) else action


def _run_id(run: RunRef) -> str:
    return run.run if isinstance(run, Report | RunSummary) else run


def _checked_user(name: str) -> str:
    """To a listing, no name means everyone."""
    if not (name and name.strip() and name.isprintable()):
        raise UsageError(msg("{name} cannot be a user's name.", name=repr(name)))
    return name


def _listed(names: Sequence[StrPath]) -> list[Any]:
    """A string passes for a sequence of strings, and would be read letter by letter."""
    return [names] if isinstance(names, str | PathLike) else list(names)
