"""Which library a tidy is about, and which inbox goes with it."""

from pathlib import Path

from ledger.ledger import Ledger
from state.config.settings import Settings


def known_libraries(settings: Settings, ledger: Ledger) -> dict[Path, Path | None]:
    """Each library that is set or has been organised, with its latest inbox. An inbox is no topic, but has links."""
    organised = (run for run in reversed(ledger.runs.jobs()) if run.job and run.job.name == "organize")
    known = {run.library: run.inbox for run in organised if run.library}
    notes = settings.config.notes
    return known | ({notes.library: notes.inbox or known.get(notes.library)} if notes.library else {})
