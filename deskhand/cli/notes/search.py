"""Searching notes and tools, and filling the vectors that every search uses."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.cli.notes.organize import Library
from deskhand.cli.output.questions import agrees
from deskhand.cli.output.terminal import print_json, print_table, say, shorten
from deskhand.cli.session import AsJson, Session
from state.errors import DeskhandError, UsageError
from state.i18n import join, msg

if TYPE_CHECKING:
    from librarian.note import Note
    from memory.search.index import Index

Query = Annotated[str, typer.Argument(metavar="QUERY", help="Words or a question. With -, one a line from stdin.")]
Limit = Annotated[int, typer.Option(min=1, max=1000, help="How many to show.")]
REPORT_EVERY = 5  # Seconds.
_HEADINGS = {
    "id": msg("Id"),
    "kind": msg("Kind"),
    "title": msg("Title"),
    "text": msg("Text"),
    "preview": msg("Preview"),
    "description": msg("Description"),
}
_DATES = "2026, 2026-03, 2026-03-14, or an age such as 10d or 2w."


def search_notes(
    query: Query = "",
    library: Library = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only notes with this tag. Repeat it to need several.")] = None,
    folder: Annotated[list[str] | None, typer.Option(help="Only notes under this folder. Repeat it for more.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help=f"Only notes of then or later: {_DATES}")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only notes of then or earlier.")] = None,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Find notes by wording or meaning, in English or Chinese. With only filters, list the newest that pass."""
    from librarian.queries.filters import NO_FILTERS, OPERATOR
    from nodes.playbooks.folders import usable_folder
    from tools.notes.search import open_library

    session = Session(as_json)
    given = {"tag": tag or [], "folder": folder or [], "since": filter(None, [since]), "until": filter(None, [until])}
    filters = NO_FILTERS.with_values((name, value) for name, values in given.items() for value in values)
    root = usable_folder(msg("library"), library or session.settings.config.notes.library)
    notes = open_library(session.settings, session.service.ledger.locks, root)
    _check_folders(filters.folders, notes.notes)

    def search(each: str) -> Sequence[Any]:
        hits = notes.search(each, limit, filters)
        if hits.corrections and query != "-":
            told = (msg("{meant} for {typed}", meant=meant, typed=typed) for typed, meant in hits.corrections.items())
            say(msg("Also searched {words}.", words=join(", ", told)), aside=True)
        if (unused := OPERATOR.search(hits.asked)) and query != "-":
            say(msg("No note passes {term} as a filter, so it is searched as words.", term=unused[0]), aside=True)
        return hits.with_previews()

    answer(session, notes.index, query, search, ["id", "title", "preview"], may_be_empty=bool(filters))


def _check_folders(folders: Iterable[str], notes: Sequence["Note"]) -> None:
    from librarian.queries.filters import is_in_folder
    from state.text.validation_errors import suggest

    for folder in folders:
        if not any(is_in_folder(note, folder) for note in notes):
            near = suggest(folder, sorted({note.topic for note in notes}))
            raise UsageError(msg("The library has no note under {folder}.", folder=folder) + near)


def search_tools(
    query: Query,
    desk: Annotated[str, typer.Option(help="The desk whose tools are searched.")] = "notes",
    limit: Limit = 12,
    as_json: AsJson = False,
) -> None:
    """Find the tools that fit a request, as a large desk does for its model."""
    from deskhand.services.indexing import open_tools

    session = Session(as_json)
    tools = open_tools(session.service.services, desk)
    fill_if_possible(
        session, tools.index, msg("Tools of the {desk} desk", desk=desk), ask=False
    )  # A desk's tools take seconds.
    answer(session, tools.index, query, lambda each: tools.search(each, limit), ["id", "description"])


def index(library: Library = None, as_json: AsJson = False) -> None:
    """Fill the vectors of memories, notes and tools, so that search also goes by meaning. It can be stopped."""
    from deskhand.services.indexing import indexes
    from nodes.playbooks.folders import usable_folder
    from tools.notes.search import index_for_organising

    session = Session(as_json)
    library = library and usable_folder(msg("library"), library)
    chosen = indexes(session.service.services, library)
    if (library_folder := library or session.settings.config.notes.library) and library_folder.is_dir():
        index_for_organising(session.settings, library_folder)
    has_vectors = get_embedder(session, ask=True)
    if not has_vectors:
        say(join(" ", [msg("No vectors were made, so search goes by words."), _HOW_TO_AGREE]), aside=True)
    rows: list[dict[str, Any]] = []
    for label, opener in chosen:
        try:
            opened = opener()
            embedded = fill(opened, label) if has_vectors else 0
            rows.append({"index": label, "embedded": embedded, "missing": opened.dense.missing()})
        except DeskhandError as error:
            say(label + ": " + str(error), style="red", aside=True)
            rows.append({"index": label, "error": str(error)})
    if as_json:
        print_json({"vectors": has_vectors, "indexes": rows})
    elif not rows:
        say(msg("There is nothing to index yet. Name a library: deskhand index --library DIR"))
    for row in [] if as_json else [row for row in rows if "error" not in row]:
        say(
            msg(
                "{index}: {embedded:,} passages embedded, {missing:,} left.",
                index=row["index"],
                embedded=row["embedded"],
                missing=row["missing"],
            )
        )
    if any("error" in row for row in rows):
        raise typer.Exit(1)


_HOW_TO_AGREE = msg("To let it download its model, run `deskhand index` at a terminal or set DESKHAND_DOWNLOAD=yes.")


def get_embedder(session: Session, ask: bool) -> bool:
    """Whether the embedder is there. A download needs a yes."""
    from memory.search.embedder import Embedder, download_is_agreed
    from state.config.schema import LOCAL_EMBEDDER

    model = Embedder(session.settings, session.service.ledger.locks)
    if model.needs_download:
        host = session.settings.config.embeddings.mirror or "Hugging Face"
        name = model.name + " (480 MB)" * (model.name == LOCAL_EMBEDDER)
        question = msg(
            "Search by meaning needs a model that runs on this machine. Download {name} from {host}?",
            name=name,
            host=host,
        )
        if not download_is_agreed() and not (ask and session.interactive and agrees(question)):
            return False
        say(msg("Fetching {name} from {host}.", name=name, host=host), aside=True)
    if not model.is_ready:
        model.install()
    return True


def fill(opened: "Index", label: str) -> int:
    total, done = opened.dense.missing(), 0
    began = told = time.monotonic()
    try:
        for step, size in enumerate(opened.fill()):
            done, now = done + size, time.monotonic()
            if step == 0:
                began, first = now, size  # The first step also loads the model.
            elif done < total and (step == 1 or now > told + REPORT_EVERY):
                left, told = (total - done) * (now - began) / (done - first), now
                wait = (
                    msg("{count:.0f} min", count=left / 60) if left > 90 else msg("{count:.0f} s", count=max(left, 1))
                )
                say(
                    msg(
                        "{label}: {done:,} of {total:,} passages, about {wait} left.",
                        label=label,
                        done=done,
                        total=total,
                        wait=wait,
                    ),
                    aside=True,
                )
    except KeyboardInterrupt:
        say(
            msg(
                "Stopped at {done:,} of {total:,} passages. They are kept; go on with: deskhand index",
                done=done,
                total=total,
            ),
            aside=True,
        )
        raise typer.Exit(130) from None
    return done


def fill_if_possible(session: Session, opened: "Index", label: str, ask: bool) -> int:
    """For a command that has done its own work, and stands without vectors."""
    try:
        return fill(opened, label) if get_embedder(session, ask) and opened.dense.missing() else 0
    except DeskhandError as error:
        say(
            msg("{label} are searched by words until `deskhand index` succeeds. {error}", label=label, error=error),
            aside=True,
        )
        return 0


def answer(
    session: Session,
    opened: "Index",
    query: str,
    search: Callable[[str], Sequence[Any]],
    columns: list[str],
    may_be_empty: bool = False,
) -> None:
    if not (query.strip() or may_be_empty):
        raise UsageError(msg("The query is empty. Give a few words, or - to read queries from stdin."))
    queries: Iterable[str] = [query]
    if query == "-":
        queries = (line.decode("utf-8-sig", errors="replace").strip() for line in sys.stdin.buffer)
    failure = ""
    for each in queries:
        found = search(each) if each or query != "-" else []
        failure = failure or opened.failure
        if session.as_json or query == "-":
            print_json(found)
            sys.stdout.flush()
        elif found:
            rows = ([shorten(str(getattr(hit, column)), 300) for column in columns] for hit in found)
            print_table([_HEADINGS[column] for column in columns], rows)
        else:
            say(msg("Nothing matches."))
    say_what_is_lacking(session, opened, failure)


def say_what_is_lacking(session: Session, opened: "Index", failure: str) -> None:
    told = session.settings.folder("index") / "told-words-only"
    if failure:
        say(msg("This search went by words only. {failure}", failure=failure), aside=True)
    elif opened.embedder.is_ready:
        if missing := opened.dense.missing():
            say(
                msg("{missing:,} passages are searched by words only until you run: deskhand index", missing=missing),
                aside=True,
            )
    elif not told.exists():
        told.touch()
        say(
            msg("Search goes by words only. To search by meaning and across languages, run: deskhand index"), aside=True
        )
