"""`deskhand rules`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.cli.notes.organize import Library
from deskhand.cli.output.rules import say_added, say_rules, say_trials
from deskhand.cli.output.terminal import print_json, say
from deskhand.cli.session import AsJson, DryRun, Session
from state.errors import UsageError
from state.i18n import msg

if TYPE_CHECKING:
    from graphs.rules import RuleService


def _option(name: str, metavar: str, text: str, panel: str = "Which notes. Repeat an option for “or”") -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


_EFFECT = "What is done with them"
Entries = list[str] | None


def list_rules(library: Library = None, as_json: AsJson = False) -> None:
    """Show the library's rules, in the order in which they apply, and those that your corrections suggest."""
    listing = _service(as_json, library).listing()
    if as_json:
        print_json(listing)
    else:
        say_rules(listing)


def add(
    sentence: Annotated[
        str | None, typer.Argument(metavar="[SENTENCE]", help='Such as "Invoices go to Finance".')
    ] = None,
    about: Annotated[Entries, _option("--about", "WORDS", "In its name, title, tags or type.")] = None,
    name: Annotated[
        Entries, _option("--name", "PATTERN", "Words, a * pattern or a /regex/ in its name or title.")
    ] = None,
    text: Annotated[Entries, _option("--text", "PATTERN", "The same, anywhere in its text.")] = None,
    tag: Annotated[Entries, _option("--tag", "TAG", "It has this tag, or one under it.")] = None,
    has: Annotated[Entries, _option("--property", "KEY[=VALUE]", "It has this property.")] = None,
    kind: Annotated[Entries, _option("--kind", "KIND", "Such as pdf, mail, image, clipping or .gpx.")] = None,
    sender: Annotated[Entries, _option("--sender", "WHO", "A mail's address, domain or name.")] = None,
    source: Annotated[Entries, _option("--source", "SITE", "Where it was clipped from.")] = None,
    path: Annotated[Entries, _option("--path", "PATH", "It is at or under this path of the library.")] = None,
    to: Annotated[str | None, _option("--to", "FOLDER", "File it here, such as Finance/{year}.", _EFFECT)] = None,
    add_tag: Annotated[Entries, _option("--add-tag", "TAG", "Give it this tag.", _EFFECT)] = None,
    sets: Annotated[Entries, _option("--set", "KEY=VALUE", "Give it this property, if it lacks it.", _EFFECT)] = None,
    leave: Annotated[bool, typer.Option("--leave", help="Leave it alone.", rich_help_panel=_EFFECT)] = False,
    called: Annotated[str, typer.Option(metavar="NAME", help="The rule's name, for reports.")] = "",
    library: Library = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Add a rule, from a sentence or from options."""
    from librarian.rules.checks import make_rule

    when = {"about": about, "name": name, "text": text, "tag": tag, "kind": kind, "sender": sender, "source": source}
    when_all: dict[str, Any] = {**when, "path": path, "property": _pairs(has, "--property", lacking="*")}
    properties = {key: values if values[1:] else values[0] for key, values in _pairs(sets, "--set").items()}
    effects = {"folder": to, "tags": add_tag, "properties": properties, "leave": leave}
    written = _given({"when": _given(when_all), **effects})
    if bool(sentence) == bool(written):
        raise UsageError(
            msg("Give either a sentence or options, as in: deskhand rules add --name invoice --to Finance")
        )
    service = _service(as_json, library)
    rules = service.read(sentence) if sentence else [make_rule(**written)]
    added = service.add(rules, called.strip(), dry_run)
    if as_json:
        print_json(added)
    else:
        say_added(added)


def remove(
    rule: Annotated[str, typer.Argument(metavar="RULE", help="Its number or name, from `deskhand rules list`.")],
    library: Library = None,
    as_json: AsJson = False,
) -> None:
    """Take a rule out. The notes that it has filed stay where they are."""
    removed = _service(as_json, library).remove(rule)
    if as_json:
        print_json(removed)
        return
    say(msg("Removed rule {number}: {description}", number=removed.number, description=removed.description))
    if removed.memory:
        say(
            msg(
                "It came from a memory, which stays. To erase that too: deskhand memory forget {memory}",
                memory=removed.memory,
            )
        )


def test(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="By default, the whole inbox.")
    ] = None,
    inbox: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of new notes.")] = None,
    library: Library = None,
    as_json: AsJson = False,
) -> None:
    """Show what the rules would do with some files. Nothing is changed."""
    trials = _service(as_json, library, inbox).test(files or [])
    if as_json:
        print_json(trials)
    else:
        say_trials(trials)


def _service(as_json: bool, library: Path | None, inbox: Path | None = None) -> "RuleService":
    from graphs.rules import RuleService

    session = Session(as_json)
    return RuleService(session.settings, session.service.ledger, session.person, library, inbox)


def _given(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value or value == ""}


def _pairs(entries: Entries, option: str, lacking: str | None = None) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for entry in entries or ():
        key, _, value = map(str.strip, entry.partition("="))
        if not key or ":" in key or not (value or lacking):
            raise UsageError(
                msg(
                    "{option} takes KEY=VALUE, as in {option} type=invoice, and not {entry}.",
                    option=option,
                    entry=repr(entry),
                )
            )
        pairs.setdefault(key, []).append(value or str(lacking))
    return pairs


COMMANDS: dict[str, Callable[..., None]] = {"list": list_rules, "add": add, "remove": remove, "test": test}
