"""Fetches the pages that a note names. The addresses come from a file and not from the user, so it always asks."""

import secrets
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from librarian.changes.backups import write_private
from librarian.changes.journal import FileChange
from librarian.changes.protections import protection_notice, protection_of, why_left
from librarian.documents import is_document, suffix_of
from librarian.documents.link_lists import listed_links, source_of
from librarian.files import disk
from librarian.text.coded_json import dump_with_codes, load_with_codes
from state.actions import Result
from state.errors import DeskhandError
from state.i18n import join, msg, plural
from tools.contract import Attempt, Prepared
from tools.execution.threads import in_parallel
from tools.notes.changes.exports import ARRIVALS
from tools.notes.changes.note_change import with_inodes
from tools.notes.changes.note_move import NoteArgs, NoteMove

if TYPE_CHECKING:
    from librarian.documents.fetched import Download

MOST_LINKS = 50
MOST_CHECKED = 200  # With more files, the tool is offered without reading them.
LEFT = "left"
"""The key, in a result, for why the list is still in the inbox."""
OUTBOUND = msg("The addresses come from a file, not from you, and fetching one tells its site that you have it.")


class Fetch(BaseModel):
    """The prepared change of `fetch_links`: the note, and the URLs to fetch."""

    id: str  # Names its journal, since the files to write are known only once the pages are in.
    note: str
    file: str
    digest: str
    urls: list[str]
    is_list: bool
    beyond: int = 0  # Links past the limit, which stay for the next time.


class Journal(BaseModel):
    """A fetch's file change and result, saved so that it can be finished after a crash or undone."""

    files: FileChange
    result: Result


def journal_path(saved: Path, change: Any) -> Path:
    return saved / f"{change['id']}.fetch"


def journal_of(saved: Path, change: Any) -> Journal | None:
    path = journal_path(saved, change)
    return load_with_codes(Journal, path.read_bytes()) if path.exists() else None


class FetchLinks(NoteMove[NoteArgs]):
    """The tool that downloads the pages that a note lists."""

    name = "fetch_links"
    description = "Download the pages of an inbox note that is only links, or a clipped note's source again."
    args = NoteArgs

    @cached_property
    def offered(self) -> bool:  # type: ignore[override]
        names = self._workspace.file_names(library=True)
        return len(names) > MOST_CHECKED or any(map(self._has_pages, names))

    def _has_pages(self, name: str) -> bool:
        if is_document(name):
            return suffix_of(name) in (".url", ".webloc")
        with suppress(DeskhandError):
            note = self._workspace.collection.read(name)
            return bool(source_of(note) or (note.in_inbox and listed_links(note)))
        return False

    def prepare(self, args: NoteArgs) -> Prepared:
        collection, note = self._workspace.collection, self._read(args.note)
        if why := why_left(collection, args.note):
            raise DeskhandError(msg("Nothing was changed: {cause}.", cause=why))
        links, source = listed_links(note) if note.in_inbox else [], source_of(note)
        if links:
            fetched = {source_of(each) for each in collection.library_notes + collection.inbox_notes if each != note}
            urls = [url for url in links if url not in fetched] or links
            heading = msg("Fetch each page in {note} as a note, then put the list away:", note=args.note)
        elif source and not is_document(args.note):
            urls = [source]
            heading = msg("Fetch the source of {note} and merge it in, keeping all of the note:", note=args.note)
        else:
            raise DeskhandError(
                msg("{note} is not an inbox list of links, nor a note with a source address.", note=args.note)
            )
        path = collection.path(args.note)
        fetch = Fetch(
            id=secrets.token_hex(16),
            note=args.note,
            file=disk.as_text(path),
            digest=note.digest,
            urls=urls[:MOST_LINKS],
            is_list=bool(links),
            beyond=len(urls[MOST_LINKS:]),
        )
        protection = [] if links or not (how := protection_of(path)) else [protection_notice(args.note, how)]
        preview = join("\n", [heading, *(f"GET {url}" for url in fetch.urls), *protection])
        label = plural("Fetch the page", "Fetch {count} pages", len(fetch.urls))
        content = self._workspace.lineage.identity(note.digest)
        return Prepared(fetch.model_dump(mode="json"), preview, label, OUTBOUND, subject=path, content=content)

    def is_as_agreed(self, agreed: Any, change: Any) -> bool:
        return False

    def conflict(self, change: Any) -> str | None:
        conflict = FileChange(edits=(), unchanged={change["file"]: change["digest"]}).conflict()
        return conflict or why_left(self._workspace.collection, change["note"])

    def run(self, change: Any, attempt: Attempt) -> Result:
        fetch = Fetch.model_validate(change)
        files, result = self._planned(fetch, attempt.timeout)
        if files:
            files = with_inodes(files, self._workspace.context.run)
            journal = dump_with_codes(Journal(files=files, result=result))
            try:
                write_private(journal_path(self._workspace.saved, change), journal, scratch=fetch.id)
            except OSError as error:
                raise DeskhandError(
                    msg(
                        "Nothing was changed: cannot write to {saved} ({error}).",
                        saved=self._workspace.saved,
                        error=error,
                    )
                ) from error
            self._apply(files)
        self._workspace.clear_cache()
        return result

    def recover(self, change: Any) -> Result:
        if journal := journal_of(self._workspace.saved, change):
            return self._finish_cut_off(journal.files) or journal.result
        return Result.failure(msg("It was cut off, and nothing was changed."))

    def paths(self, change: Any) -> list[Path]:
        return [disk.as_path(change["file"]), *super().paths(change)]

    def _files(self, change: Any) -> FileChange | None:
        return journal.files if (journal := journal_of(self._workspace.saved, change)) else None

    def _planned(self, fetch: Fetch, timeout: float) -> tuple[FileChange | None, Result]:
        from librarian.documents.fetched import plan_arrivals, plan_refresh, read_downloads

        outcomes = dict(zip(fetch.urls, in_parallel(lambda url: _download(url, timeout), fetch.urls), strict=True))
        collection = self._workspace.collection
        pages, causes = read_downloads(collection, {u: got for u, got in outcomes.items() if not isinstance(got, str)})
        failures = [*(got for got in outcomes.values() if isinstance(got, str)), *causes.values()]
        if not pages:
            raise DeskhandError(join(" ", [msg("Nothing was fetched."), *failures]))
        note = collection.read(fetch.note)
        if note.digest != fetch.digest:
            raise DeskhandError(
                msg("Nothing was changed: {note} was edited while its pages were fetched.", note=fetch.note)
            )
        if not fetch.is_list:
            files = plan_refresh(collection, note, *pages[fetch.urls[0]])
            if not files:
                return None, Result(summary=msg("The source adds nothing to {note}", note=fetch.note))
            return files, Result(summary=msg("Merged its source into {note}", note=fetch.note))
        more = msg("{count} more links are yet to be fetched.", count=fetch.beyond) if fetch.beyond else ""
        left = join(" ", [*failures, more])
        files, names = plan_arrivals(collection, note, pages, is_spent=not left)
        kept = None if left else files.edits[-2].path.removeprefix(collection.location(""))
        total = len(fetch.urls) + fetch.beyond
        fetched = msg("Fetched {count} of {total} in {note}.", count=len(pages), total=total, note=fetch.note)
        return files, Result(data={ARRIVALS: names, LEFT: left, "path": kept}, summary=join(" ", [fetched, left]))


def _download(url: str, timeout: float) -> "Download | str":
    """A page, or why there is none."""
    from html import escape

    from librarian.documents.fetched import Download
    from tools.net import web_page

    try:
        # Shortened links are common, and nothing but the approved address is sent, so any public host may answer.
        address, reply = web_page.fetch_reply(url, timeout, None, web_page.INTERNET)
    except DeskhandError as error:
        return str(error)
    if reply.body.startswith(b"%PDF-"):
        return Download(reply.body, ".pdf", "")
    if "html" in (kind := web_page.media_type(reply)):
        return Download(reply.text.encode(), ".html", address)
    if kind.startswith("text/"):
        return Download(f"<pre>{escape(reply.text)}</pre>".encode(), ".html", address)
    return msg("{url} is {kind}, not a page or a PDF.", url=url, kind=kind)
