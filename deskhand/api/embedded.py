"""Deskhand inside someone else's program."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Self

from deskhand.api.agent import Agent, StrPath
from deskhand.environment import turn_analytics_off
from graphs.service import RunService
from state import tracing
from state.config.secrets import secrets_file
from state.config.settings import Settings, find_home
from state.errors import UsageError
from state.i18n import msg
from state.runs import OWNER
from tools.sources.python.stdout_guard import leave_stdout_alone

_opened: set[Path] = set()  # The homes that this process has opened.


class Deskhand(Agent):
    """An open home. It can be shared by threads, and with commands and servers that use the same home.

    with Deskhand() as agent:
        report = agent.organize()
    """

    def __init__(self, home: StrPath | None = None, *, config: StrPath | None = None, user: str = OWNER) -> None:
        """`home` and `config` default to those of the command line."""
        turn_analytics_off()
        leave_stdout_alone()
        settings = self._load(Path(home) if home else None, Path(config) if config else None)
        self._closed = Event()  # Shared with what `as_user` gives.
        super().__init__(RunService(settings, durability="exit"), user)

    def close(self) -> None:
        """Close the home's databases. What waits stays waiting."""
        self._closed.set()
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _load(self, home: Path | None, config: Path | None) -> Settings:
        """A home's saved keys go into the environment, from where another home would send them to its own endpoint."""
        home = find_home(home)
        homes = _opened | {home}
        if len(homes) > 1 and (keys := next(filter(Path.exists, map(secrets_file, homes)), None)):
            raise UsageError(
                msg(
                    "Another home would get the keys in {keys}. Open {home} in a process of its own.",
                    keys=keys,
                    home=home,
                )
            )
        _opened.add(home)
        return Settings.load(home, config)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        """The program may trace by other switches than ours, or with a client that hides no private note."""
        from langsmith import tracing_context

        if self._closed.is_set():
            raise UsageError(msg("This Deskhand is closed. Make the call inside its `with` block, or open another."))
        with tracing_context(enabled=tracing.is_on() and not self._service.settings.config.notes.private):
            yield
