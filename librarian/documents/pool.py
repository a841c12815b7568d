"""Shares out documents, and the pages that need OCR, among worker processes."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from typing import Any, NamedTuple

from librarian.documents.drafts import NO_TEXT, BlobStore, CacheError, Conversion
from librarian.documents.ocr import pages
from librarian.documents.readers.layout.page import Page
from librarian.documents.spawn import WorkerContext
from librarian.documents.worker import Job, Limits, confine, convert, recognise
from librarian.wording import as_clause
from state.i18n import msg
from state.progress import progress_listener

_MOST_WORKERS = 4
_BYTES_A_WORKER, _FILES_A_WORKER = 5 * 10**6, 50

Schedule = Callable[[Callable[..., Conversion], list[Any], int], Future[Conversion]]
"""Has a worker call a function with these arguments, for at most so many seconds."""


class Outcome(NamedTuple):
    """What came of a job."""

    job: Job
    conversion: Conversion
    is_settled: bool = True
    """False if the next run should try again whatever the file's state."""
    cause: str = ""
    """The failure without its advice, where it has some."""


def convert_in_workers(jobs: Sequence[Job], limits: Limits) -> Iterator[Outcome]:
    """Each outcome as soon as it is known. Those that need OCR come last."""
    scans = {}
    with _workers(_workers_worth_starting(jobs), limits) as schedule:
        futures = [schedule(convert, [job, limits], limits.seconds) for job in jobs]
        for done, (job, future) in enumerate(zip(jobs, futures, strict=True)):
            progress_listener().progress(msg("Reading documents"), done, len(jobs))
            try:
                yield _outcome(job, future, limits.seconds)
            except pages.PagesNeeded as needed:
                scans[job] = needed
    if scans:
        yield from _with_ocr(scans, limits)


def _workers_worth_starting(jobs: Sequence[Job]) -> int:
    """To start one takes as long as to read twenty small files."""
    size = 0
    for job in jobs:
        with contextlib.suppress(OSError):  # Its worker will say why.
            size += job.path.stat().st_size
    return min(len(jobs), 1 + size // _BYTES_A_WORKER + len(jobs) // _FILES_A_WORKER)


def _with_ocr(scans: dict[Job, pages.PagesNeeded], limits: Limits) -> Iterator[Outcome]:
    tasks = [(job, needed.render, number) for job, needed in scans.items() for number in needed.numbers]
    failed: dict[Job, dict[int, Outcome]] = {job: {} for job in scans}
    with _workers(len(tasks), limits) as schedule:
        futures = [schedule(recognise, [job, limits, *page], limits.page_seconds) for job, *page in tasks]
        for done, ((job, _, number), future) in enumerate(zip(tasks, futures, strict=True)):
            progress_listener().progress(msg("Reading pages by OCR"), done, len(tasks))
            if (outcome := _outcome(job, future, limits.page_seconds)).conversion.failure:
                failed[job][number] = outcome
        for job in scans:
            yield _finished(job, failed[job], schedule, limits)


def _finished(job: Job, failed: dict[int, Outcome], schedule: Schedule, limits: Limits) -> Outcome:
    """Runs the reader again. A page that failed is a notice in the note, and is not kept for the next try."""
    if unsettled := next((outcome for outcome in failed.values() if not outcome.is_settled), None):
        return unsettled
    blobs = BlobStore(job.folder)
    try:
        for number, page in failed.items():
            cause = page.cause or page.conversion.failure
            pages.keep(blobs, number, Page([], 1, 1, notice=f"could not be read: {cause}"))
        outcome = _outcome(job, schedule(convert, [job, limits], limits.seconds), limits.seconds)
    except (CacheError, pages.PagesNeeded):
        return Outcome(job, Conversion(failure=msg("its pages could not be kept in the cache")), is_settled=False)
    finally:
        for number in failed:
            pages.forget(blobs, number)
    if failed and outcome.conversion.failure == NO_TEXT:
        return next(iter(failed.values()))
    if failed:
        outcome.conversion.retry_unless_modified_at = job.modified
    return outcome


@contextlib.contextmanager
def _workers(tasks: int, limits: Limits) -> Iterator[Schedule]:
    from pebble import ProcessPool

    count = min(tasks, os.cpu_count() or 1, _MOST_WORKERS)
    pool = ProcessPool(count, initializer=confine, initargs=[limits], context=WorkerContext())

    def schedule(work: Callable[..., Conversion], arguments: list[Any], seconds: int) -> Future[Conversion]:
        with _interrupts_held():
            return pool.schedule(work, arguments, timeout=seconds)

    try:
        yield schedule
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit this. Otherwise Ctrl-C would end one that is still starting, and break the pool."""
    with contextlib.ExitStack() as restore:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _outcome(job: Job, future: Future[Conversion], seconds: int) -> Outcome:
    from pebble import ProcessExpired

    try:
        return Outcome(job, future.result())
    except TimeoutError:
        failure = msg("reading it took more than the limit of {seconds} seconds", seconds=seconds)
    except (ProcessExpired, BrokenExecutor) as error:
        if not isinstance(error, ProcessExpired) or abs(error.exitcode) == signal.SIGTERM:
            failure = msg("the process that was to read it was stopped. The next run tries again")
            return Outcome(job, Conversion(failure=failure), is_settled=False)
        failure = msg("its parser crashed or ran out of memory")
    except CacheError as error:
        return Outcome(job, Conversion(failure=as_clause(error)), is_settled=False)
    advised = msg("{cause}. Save or touch the file to try again", cause=failure)
    return Outcome(job, Conversion(failure=advised, retry_unless_modified_at=job.modified), cause=failure)
