"""Checks the inbox and the library that a job or a command names."""

from pathlib import Path

from librarian.rules import read_rules
from state.config.settings import Settings
from state.errors import UsageError
from state.runs import Job


def job_folders(settings: Settings, job: Job) -> tuple[Path, Path]:
    inbox = usable_folder("inbox", job.inbox or settings.config.notes.inbox)
    library = usable_library(job.library or settings.config.notes.library)
    check_apart(inbox, library)
    return inbox, library


def check_apart(inbox: Path, library: Path) -> None:
    if library.is_relative_to(inbox):
        raise UsageError(f"The library {library} must not be the inbox or lie inside it. The reverse is fine.")


def usable_library(path: Path | None) -> Path:
    """A mistake in its rules is told at once, even where the job would not come to read them."""
    library = usable_folder("library", path)
    read_rules(library)
    return library


def usable_folder(role: str, path: Path | None) -> Path:
    if path is None:
        raise UsageError(f"No {role} is set. Name it (deskhand organize INBOX --library DIR), or run: deskhand init")
    try:
        folder = path.expanduser().resolve()
        str(folder).encode()
        next(folder.iterdir(), None)
    except OSError as error:
        raise UsageError(f"Cannot use {path} as the {role}: {error.strerror}.") from error
    except (ValueError, RuntimeError) as error:
        raise UsageError(f"Cannot use {path!a} as the {role}: it is not a valid UTF-8 path.") from error
    return folder
