import re
from urllib.parse import unquote

import pytest

from librarian.documents import store, worker
from librarian.documents.drafts import BlobStore


@pytest.fixture
def parsed(monkeypatch):
    """Runs the real parsers in this process, since a worker costs half a second. Lists the files that they read."""
    names = []

    def in_this_process(jobs):
        names.extend(job.path.name for job in jobs)
        conversions = [worker.convert(job, store.LIMITS) for job in jobs]
        for job, conversion in zip(jobs, conversions, strict=True):
            BlobStore(job.folder).put(conversion.model_dump_json().encode(), store._RECORD)
        return conversions

    monkeypatch.setattr(store, "_in_workers", in_this_process)
    return names


@pytest.fixture
def linked():
    """The bytes of each local file that a note links to, by the link's label."""

    def follow(note):
        links = re.findall(r"\[([^]]*)\]\((?!http)([^)]+)\)", note.read_text())
        return {label: (note.parent / unquote(address)).read_bytes() for label, address in links}

    return follow
