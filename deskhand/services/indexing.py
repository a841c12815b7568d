"""Lists and fills every search index of a home, for `deskhand index` and for a server's background."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from graphs.memory import MemoryService
from ledger.locks import FileLocks
from ledger.tables.memories import users_with_memory
from memory.search.embedder import Embedder, download_is_agreed
from memory.search.paths import IndexLocation, known_libraries
from nodes.services import Services
from state.errors import DeskhandError
from state.i18n import msg
from state.runs import OWNER, Run
from tools.notes.search import open_inbox, open_library
from tools.selection import LARGE_DESK

if TYPE_CHECKING:
    from memory.search.index import Index
    from tools.tool_search import ToolSearch

PAUSE_SECONDS = 60
_log = logging.getLogger(__name__)


def open_tools(services: Services, desk: str) -> "ToolSearch":
    run = Run.unrecorded(OWNER, desk)
    return services.toolbox(run).selection.search


def indexes(services: Services, library: Path | None = None) -> Iterator[tuple[str, Callable[[], "Index"]]]:
    """Each one's label, and how to open it. With a library, only that."""
    settings, locks, notes = services.settings, services.ledger.locks, services.settings.config.notes
    for user in [] if library else users_with_memory(services.ledger.database):
        yield msg("Memories of {user}", user=user), partial(_memories, services, user, archived=False)
        if IndexLocation("archive", user).folder(settings).exists():
            yield msg("Archive of {user}", user=user), partial(_memories, services, user, archived=True)
    for folder in [library] if library else known_libraries(settings):
        yield (
            msg("Notes in {folder}", folder=folder),
            partial(lambda each: open_library(settings, locks, each).index, folder),
        )
    if library:
        return
    if (inbox := notes.inbox) and (library_folder := notes.library) and inbox.is_dir():
        yield msg("Notes in {folder}", folder=inbox), lambda: open_inbox(settings, locks, library_folder, inbox).index
    for name, desk in settings.config.desks.items():
        if len(desk.tools) > LARGE_DESK:
            yield (
                msg("Tools of the {desk} desk", desk=name),
                partial(lambda each: open_tools(services, each).index, name),
            )


def _memory(services: Services, user: str) -> MemoryService:
    return MemoryService(services.settings, services.ledger, services.ledger.people.named(user))


def _memories(services: Services, user: str, archived: bool) -> "Index":
    return _memory(services, user).retriever(archived).index


@contextmanager
def upkeep_in_background(services: Services) -> Iterator[None]:
    """For as long as a server runs: fill vectors, compact memory when it is due, and clear unused lock files."""
    stopped = threading.Event()
    threading.Thread(target=_run_upkeep, args=(services, stopped), name="upkeep", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _run_upkeep(services: Services, stopped: threading.Event) -> None:
    told: set[str] = set()
    while not stopped.is_set():
        for label, work in _upkeep_tasks(services, stopped):
            try:
                work()
            except Exception as error:  # One bad round must not end the upkeep for good.
                if str(error) not in told:
                    told.add(str(error))
                    _log.warning("%s: %s", label, error, exc_info=not isinstance(error, DeskhandError))
        stopped.wait(PAUSE_SECONDS)


def _upkeep_tasks(services: Services, stopped: threading.Event) -> Iterator[tuple[str, Callable[[], None]]]:
    def fill(opener: Callable[[], "Index"]) -> None:
        for _ in opener().fill():
            if stopped.is_set():
                return

    yield msg("Lock files"), FileLocks(services.settings.home / "locks").sweep
    for user in users_with_memory(services.ledger.database):
        yield msg("Memories of {user}", user=user), _memory(services, user).run_upkeep
    embedder = Embedder(services.settings, services.ledger.locks)
    if not embedder.is_ready and (not embedder.needs_download or download_is_agreed()):
        yield msg("The embedder"), embedder.install
    if embedder.is_ready:
        yield from ((label, partial(fill, opener)) for label, opener in indexes(services))
