"""`deskhand tidy`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.notes.organize import Library
from deskhand.cli.session import AsJson, DryRun, Session
from state.errors import UsageError
from state.i18n import msg

if TYPE_CHECKING:
    from collections.abc import Iterable

KINDS = msg("duplicates, join, tags, summaries, source, links, misfiled, split, overlap, spans or index")


def tidy(
    folder: Annotated[Path | None, typer.Argument(metavar="[FOLDER]", help="A library, or one folder of it.")] = None,
    library: Library = None,
    only: Annotated[list[str] | None, typer.Option(metavar="KIND", help=f"Just {KINDS}. Repeat it for more.")] = None,
    also: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="With the first three of those, which are the default.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many proposals may wait at once.")] = 20,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Propose merges, tags and other improvements for the library itself. Nothing changes without a yes."""
    from pydantic import ValidationError

    from librarian.tidy import DEFAULT_KINDS
    from nodes.playbooks.tidy.folders import known_libraries
    from tools.notes.tidy.survey import TidyOptions

    session = Session(as_json)
    known = known_libraries(session.settings, session.service.ledger)
    library, part = _located(folder, library, session.settings.config.notes.library, known)
    kinds = [kind.strip() for given in (*(only or DEFAULT_KINDS), *(also or ())) for kind in given.split(",")]
    try:
        options = TidyOptions.model_validate({"folder": part, "limit": limit, "kinds": list(dict.fromkeys(kinds))})
    except ValidationError as error:
        wrong = error.errors()[0]["input"]
        raise UsageError(msg("--only and --also take {kinds}, not {wrong}.", kinds=KINDS, wrong=wrong)) from error
    session.drive(lambda: [session.agent.job("tidy", library=library, dry_run=dry_run, **options.model_dump())])


def _located(
    folder: Path | None, named: Path | None, usual: Path | None, known: "Iterable[Path]"
) -> tuple[Path | None, str]:
    """The library, and the folder in it. A folder that is in no known library is one itself."""
    from nodes.playbooks.folders import usable_folder

    if folder is None:
        return named, ""
    library = usable_folder(msg("library"), named) if named else usual
    if library and not folder.expanduser().is_dir() and (library / folder).is_dir():
        folder = library / folder
    place = usable_folder(msg("folder to tidy"), folder)
    around = [each for each in ([library] if named else known) if each and place.is_relative_to(each)]
    if named and not around:
        raise UsageError(msg("{place} is not in the library {library}.", place=place, library=library))
    library = max(around, key=lambda each: len(each.parts), default=place)
    return library, "/".join(place.relative_to(library).parts)
