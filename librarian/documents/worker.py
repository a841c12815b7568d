"""Runs a parser in a worker process, where it can hang, crash or run out of memory and harm nothing else."""

import contextlib
import os
import pkgutil
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from librarian.documents.drafts import MAX_TEXT_BYTES, TOO_LONG, BlobStore, CacheError, Conversion, Draft, NoTextError
from librarian.documents.ocr import pages
from librarian.documents.readers.markup import has_text
from librarian.files.disk import digest_of
from state.errors import DeskhandError
from state.i18n import msg, unless_changed

_CHANGED = msg("it changed while it was being read")


@dataclass(frozen=True)
class Limits:
    """The most size, time and memory that one conversion may take."""

    file_bytes: int = 100 * 10**6
    export_bytes: int = 500 * 10**6
    seconds: int = 60
    page_seconds: int = 120
    """For OCR, which has this long for each page."""
    memory_bytes: int = 2 * 10**9


@dataclass(frozen=True)
class Job:
    """One document to convert, and the reader for it."""

    path: Path
    reader: str
    """A function, as "module:name"."""
    digest: str
    folder: Path
    """Where its attachments and its conversion are kept."""
    modified: float = 0
    address: str = ""
    """Where a fetched page came from."""
    encoding: str | None = None


def confine(limits: Limits) -> None:
    # A parser's chatter would spoil the command's JSON.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    sys.addaudithook(_refuse_network)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # macOS refuses it, and so does a lower limit already set.
            resource.setrlimit(resource.RLIMIT_DATA, (limits.memory_bytes, limits.memory_bytes))


def convert(job: Job, limits: Limits) -> Conversion:
    read = pkgutil.resolve_name(job.reader)

    def read_drafts() -> list[Draft]:
        options = {"encoding": job.encoding} if job.encoding else {}
        drafts: list[Draft] = read(job.path, BlobStore(job.folder), *filter(None, [job.address]), **options)
        if digest_of(job.path.read_bytes()) != job.digest:
            raise CacheError(_CHANGED)
        return [_checked(draft, job) for draft in drafts]

    return _attempt(read_drafts, job, limits, limits.seconds)


def recognise(job: Job, limits: Limits, render: pages.Renderer, number: int) -> Conversion:
    """Reads one page by OCR and keeps it. The result has no drafts."""
    from librarian.documents.ocr.recognition import read_page

    def keep_page() -> list[Draft]:
        picture = render(job.path, number)
        if job.path.stat().st_mtime != job.modified:
            raise CacheError(_CHANGED)
        pages.keep(BlobStore(job.folder), number, read_page(picture))
        return []

    return _attempt(keep_page, job, limits, limits.page_seconds)


def _attempt(work: Callable[[], list[Draft]], job: Job, limits: Limits, seconds: int) -> Conversion:
    _end_after(2 * seconds)
    try:
        return Conversion(drafts=work())
    except (CacheError, ImportError, pages.PagesNeeded):
        raise
    except NoTextError as cause:
        return Conversion(failure=str(cause), few_words=cause.few_words)
    except DeskhandError as cause:
        return Conversion(failure=str(cause))
    except MemoryError:
        failure = msg("reading it needs more than the limit of {size:g} GB of memory", size=limits.memory_bytes / 10**9)
        return Conversion(failure=failure, retry_unless_modified_at=job.modified)
    except Exception as error:  # Each parser has its own ways to say that a file is bad.
        detail = " ".join(str(error).replace(str(job.path), job.path.name).split())[:200] or type(error).__name__
        detail = unless_changed(str(error), detail.encode(errors="replace").decode().rstrip("."))
        return Conversion(failure=msg("it is damaged, or is not what its name says ({detail})", detail=detail))
    finally:
        _end_after(0)


def _checked(draft: Draft, job: Job) -> Draft:
    if not has_text(draft.body):
        raise NoTextError
    if len(draft.body.encode()) > MAX_TEXT_BYTES:
        raise DeskhandError(TOO_LONG)
    files = {digest: name for digest, name in draft.files.items() if digest in draft.body}
    return draft.model_copy(update={"digest": draft.digest or job.digest, "files": files})


def _end_after(seconds: int) -> None:
    """The pool stops a hung worker sooner. This stops one whose pool has been killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


def _refuse_network(event: str, _: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise DeskhandError(msg("its parser tried to reach the network"))
