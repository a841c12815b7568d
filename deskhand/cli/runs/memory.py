"""`deskhand memory`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from deskhand.cli.notes.search import Limit, Query, answer, fill_if_possible
from deskhand.cli.output.memories import say_sources, say_what_goes, show_saved
from deskhand.cli.output.questions import agrees
from deskhand.cli.output.terminal import clock, print_json, print_table, say, shorten
from deskhand.cli.output.words import word
from deskhand.cli.session import AsJson, DryRun, Latest, Session, User, most_listed
from state.errors import UsageError
from state.i18n import msg

Id = Annotated[str, typer.Argument(metavar="ID", help="A memory's id, from `deskhand memory list`.")]
Text = Annotated[str, typer.Argument(metavar="TEXT", help="One fact or preference, in your own words.")]
LARGEST_FILE = 200_000_000


def add(text: Text, user: User = None, as_json: AsJson = False) -> None:
    """Put a fact or a preference in the profile, which shapes every run."""
    show_saved(Session(as_json, user).memory.add(text), as_json)


def confirm(memory: Id, user: User = None, as_json: AsJson = False) -> None:
    """Put a fact in the profile, or bring back a memory that was replaced or archived."""
    show_saved(Session(as_json, user).memory.confirm(memory), as_json)


def correct(memory: Id, text: Text, user: User = None, as_json: AsJson = False) -> None:
    """Replace a memory with what is true now."""
    show_saved(Session(as_json, user).memory.correct(memory, text), as_json)


def list_memories(
    kind: Annotated[
        Literal["episode", "fact", "digest"] | None, typer.Option(help="Only this kind.", show_default=False)
    ] = None,
    profile: Annotated[bool, typer.Option("--profile", help="Only the profile.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Also what was replaced, merged or archived.")] = False,
    limit: Latest = None,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """List memories, newest first."""
    most = most_listed(limit, as_json)
    found = Session(as_json, user).memory.listing(kind, profile, everything, most)
    if as_json:
        print_json(found)
    elif not found:
        say(msg('No memories. Try: deskhand memory add "Keep summaries under 300 characters"'))
    else:
        rows = []
        for each in found:
            standing = word("profile" if each.profile else each.status)
            rows.append((each.id, clock(each.at.timestamp()), word(each.kind), standing, shorten(each.text, 200)))
        print_table([msg("Id"), msg("When"), msg("Kind"), msg("Standing"), msg("Text")], rows)


def search(
    query: Query,
    limit: Limit = 10,
    archived: Annotated[bool, typer.Option("--archived", help="Search the archive instead.")] = False,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """Find memories by wording, meaning, speaker and date."""
    session = Session(as_json, user)
    memory = session.memory
    index = memory.retriever(archived).index
    answer(session, index, query, lambda each: memory.search(each, limit, archived), ["id", "kind", "text"])


def why(memory: Id, user: User = None, as_json: AsJson = False) -> None:
    """Show where a memory came from, what it replaced, and which runs recalled it."""
    found = Session(as_json, user).memory.why(memory)
    if as_json:
        print_json(found)
    else:
        say_sources(found)


def forget(
    memory: Annotated[str | None, typer.Argument(metavar="[ID]", help="The memory to forget.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Erase the user's memories and all of their text.")] = False,
    every_reply: Annotated[
        bool, typer.Option("--every-reply", help="Also erase the replies that had it in view and show no sign of it.")
    ] = False,
    dry_run: DryRun = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask at a terminal.")] = False,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """Erase a memory, what it replaced, and what the model wrote from it. Notes are never touched."""
    if bool(memory) == everything:
        raise UsageError(msg("Name one memory, or use --all to erase the user."))
    session = Session(as_json, user)
    service = session.memory
    asks = session.interactive and not yes and not dry_run
    first_step = service.preview if dry_run or asks else service.forget  # Each reads all the user's text.
    outcome = first_step(memory, every_reply)
    say_what_goes(outcome, aside=as_json)
    if asks and outcome.unrelated_replies:
        every_reply = agrees(msg("One of those replies could still hint at it. Erase them too?"))
    if asks and agrees(msg("This cannot be undone. Forget?")):
        outcome = service.forget(memory, every_reply)
    if as_json:
        print_json(outcome)
    else:
        say(msg("Forgotten.") if outcome.done else msg("Nothing was changed."))


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="JSON Lines of {id?, text, speaker?, session?, at?}.")],
    confirmed: Annotated[bool, typer.Option("--confirm", help="Also restore an export's profile.")] = False,
    user: User = None,
    as_json: AsJson = False,
) -> None:
    """Import memories, and fill their vectors. With - for the file, it reads stdin."""
    session = Session(as_json, user)
    memory = session.memory
    counts = memory.import_lines(_read(file), str(file), confirmed)
    index = memory.retriever().index
    counts.embedded = fill_if_possible(session, index, msg("Memories"), ask=True)
    if not index.embedder.is_ready:
        say(msg("They can be searched by words now. To search by meaning too, run: deskhand index"), aside=True)
    if as_json:
        print_json(counts)
        return
    say(
        msg(
            "{imported:,} imported, {known:,} already there, {forgotten:,} left out as forgotten.",
            imported=counts.imported,
            known=counts.known,
            forgotten=counts.forgotten,
        )
    )
    if counts.unconfirmed:
        say(
            msg(
                "{unconfirmed} were in a profile. If they are your own words, import again with --confirm.",
                unconfirmed=counts.unconfirmed,
            )
        )


def export(user: User = None, as_json: AsJson = False) -> None:
    """Print every memory as JSON Lines, which `memory import` reads."""
    everything = Session(as_json, user).memory.export()
    for each in [everything] if as_json else everything:
        print_json(each)


def compact(user: User = None, as_json: AsJson = False) -> None:
    """Merge repeats, archive what was not recalled for six months, and write monthly digests."""
    done = Session(as_json, user).memory.compact()
    if as_json:
        print_json(done)
    else:
        say(
            msg(
                "{merged:,} merged, {archived:,} archived, {count:,} monthly digests up to date.",
                merged=done.merged,
                archived=done.archived,
                count=len(done.digests),
            )
        )


def _read(file: Path) -> str:
    from librarian.text.decoding import decode
    from state.errors import DeskhandError

    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise DeskhandError(msg("it is larger than {size} MB, so split it", size=LARGEST_FILE // 1_000_000))
        return decode(data)[0]
    except OSError as error:
        raise UsageError(msg("Cannot read {file}: {cause}.", file=file, cause=error.strerror)) from error
    except DeskhandError as cause:
        raise UsageError(msg("Cannot import {file}: {cause}.", file=file, cause=cause)) from cause


COMMANDS: dict[str, Callable[..., None]] = {
    "add": add,
    "list": list_memories,
    "search": search,
    "why": why,
    "confirm": confirm,
    "correct": correct,
    "forget": forget,
    "import": import_file,
    "export": export,
    "compact": compact,
}
