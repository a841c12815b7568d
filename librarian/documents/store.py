"""Converts documents in worker processes, and keeps each result under the hash of the document's bytes."""

import contextlib
import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from librarian.documents import EXPORTS, PLAIN_TEXT, READERS, fingerprint_of, suffix_of
from librarian.documents.drafts import BlobStore, Conversion, Draft
from librarian.documents.pool import convert_in_workers
from librarian.documents.worker import Job, Limits
from librarian.files import disk
from librarian.note import Note, parse_note
from librarian.text.coded_json import dump_with_codes, load_with_codes
from librarian.text.notices import FINGERPRINTS
from librarian.wording import ClauseError
from state.errors import DeskhandError
from state.i18n import Localizable, msg

LIMITS = Limits()
_FORMAT = 5  # Raised when a reader's output changes.
_RECORD = "conversion.json"
_KEPT_SECONDS = 30 * 86_400


class DocumentStore:
    """The cache of converted documents."""

    def __init__(self, cache: Path, encoding: str | None = None) -> None:
        self._encoding = encoding
        self._folder = cache / "documents"
        self.claims: dict[str, str] = {}
        """For each exported note that a plan will unpack, the export that it comes from."""

    def notes(self, paths: Mapping[str, Path]) -> tuple[list[Note], dict[str, str]]:
        """The documents that can be read, by name, as notes; and the cause for each of the others."""
        jobs, notes, causes = {}, [], {}
        for name, path in paths.items():
            try:
                jobs[name] = self.job(path)
            except DeskhandError as cause:
                causes[name] = str(cause)
        for (name, job), conversion in zip(jobs.items(), self.convert(list(jobs.values())), strict=True):
            if conversion.failure:
                causes[name] = conversion.failure
            else:
                notes.append(_as_note(name, job, conversion.drafts[0]))
        return notes, causes

    def open(self, name: str, path: Path) -> tuple[Note, list[Draft], BlobStore]:
        try:
            job = self.job(path)
            [conversion] = self.convert([job])
            if conversion.failure:
                raise DeskhandError(conversion.failure)
        except DeskhandError as cause:
            raise ClauseError(msg("Cannot read {name}: {cause}", name=name, cause=cause)) from cause
        return _as_note(name, job, conversion.drafts[0]), conversion.drafts, BlobStore(job.folder)

    def job(self, path: Path, address: str = "") -> Job:
        suffix = suffix_of(path.name)
        limit = LIMITS.export_bytes if suffix in EXPORTS else LIMITS.file_bytes
        digest, modified = disk.hash_plain_file(str(path), limit)
        if digest == disk.digest_of(b""):
            raise DeskhandError(msg("it is empty"))
        reader = f"librarian.documents.readers.{READERS[suffix]}"
        encoding = self._encoding if suffix in PLAIN_TEXT else None
        key = disk.digest_of(f"{_FORMAT} {reader} {digest} {address} {encoding}".encode())
        return Job(path, reader, digest, self._folder / key, modified, address, encoding)

    def keep(self, data: bytes, suffix: str) -> Path:
        """A file for a worker to read, of bytes that are not on disk."""
        return BlobStore(self._folder / disk.digest_of(data)).put(data, f"download{suffix}")

    def convert(self, jobs: Sequence[Job]) -> list[Conversion]:
        known = {job.folder: found for job in jobs if (found := _recorded(job))}
        if fresh := {job.folder: job for job in jobs if job.folder not in known}:
            self._prune(keep={job.folder for job in jobs})
            for job, conversion, is_settled, _ in convert_in_workers(list(fresh.values()), LIMITS):
                known[job.folder] = conversion
                if is_settled:
                    BlobStore(job.folder).put(dump_with_codes(conversion), _RECORD)
        return [known[job.folder] for job in jobs]

    def _prune(self, keep: set[Path]) -> None:
        with contextlib.suppress(OSError):
            for folder in set(self._folder.iterdir()) - keep:
                if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(folder)


def _as_note(name: str, job: Job, draft: Draft) -> Note:
    text = draft.text({}, {FINGERPRINTS: [fingerprint_of(job.digest)]})
    return replace(parse_note(name, text.encode(), job.modified), digest=job.digest)


def _recorded(job: Job) -> Conversion | None:
    try:
        conversion = load_with_codes(Conversion, (job.folder / _RECORD).read_bytes())
    except (OSError, ValidationError):
        return None
    if conversion.failure and not isinstance(conversion.failure, Localizable):
        return None  # An earlier version kept it in English alone.
    digests = (digest for draft in conversion.drafts for digest in (*draft.files, *draft.members.values()))
    whole = all((job.folder / digest).exists() for digest in digests)
    return conversion if whole and conversion.retry_unless_modified_at in (None, job.modified) else None
