"""Checks the inbox and the library that a job or a command names."""

from pathlib import Path

from librarian.rules import read_rules
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import msg
from state.runs import Job

_ROLES = {"inbox": msg("inbox"), "library": msg("library")}


def job_folders(settings: Settings, job: Job) -> tuple[Path, Path]:
    inbox = usable_folder("inbox", job.inbox or settings.config.notes.inbox)
    library = usable_library(job.library or settings.config.notes.library)
    check_apart(inbox, library)
    return inbox, library


def check_apart(inbox: Path, library: Path) -> None:
    if library.is_relative_to(inbox):
        raise UsageError(
            msg("The library {library} must not be the inbox or lie inside it. The reverse is fine.", library=library)
        )


def usable_library(path: Path | None) -> Path:
    """A mistake in its rules is told at once, even where the job would not come to read them."""
    library = usable_folder("library", path)
    read_rules(library)
    return library


def usable_folder(role: str, path: Path | None) -> Path:
    role = _ROLES.get(role, role)
    if path is None:
        raise UsageError(
            msg("No {role} is set. Name it (deskhand organize INBOX --library DIR), or run: deskhand init", role=role)
        )
    try:
        folder = path.expanduser().resolve()
        str(folder).encode()
        next(folder.iterdir(), None)
    except OSError as error:
        raise UsageError(
            msg("Cannot use {path} as the {role}: {reason}.", path=path, role=role, reason=error.strerror)
        ) from error
    except (ValueError, RuntimeError) as error:
        raise UsageError(
            msg("Cannot use {path} as the {role}: it is not a valid UTF-8 path.", path=ascii(path), role=role)
        ) from error
    return folder
