"""Prints a library's rules, what they would do, and what became of a sentence or a correction."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from deskhand.cli.output.terminal import print_table, say
from state.i18n import join, msg

if TYPE_CHECKING:
    from state.report import RuleNotice
    from state.rules import AddedRules, RuleListing, Trial


def say_notices(notices: Iterable["RuleNotice | None"], aside: bool = False) -> None:
    for notice in filter(None, notices):
        say(notice.text, "yellow" if notice.status == "not_followed" else "", aside)


def say_rules(listing: "RuleListing") -> None:
    if listing.rules:
        rows = [(str(each.number), each.name, each.description, each.memory) for each in listing.rules]
        print_table([msg("No."), msg("Name"), msg("Rule"), msg("From memory")], rows)
        say()
    else:
        say(msg('No rules. Try: deskhand rules add "Invoices go to Finance/{{year}}"'))
    for rule in (each for each in listing.rules if each.problem):
        say(msg("Rule {number}: {problem}", number=rule.number, problem=rule.problem), "yellow")
    lists = {
        msg("Ignored"): listing.ignore,
        msg("Never filed into"): listing.never_file_into,
        msg("Hold tags"): listing.hold_tags,
    }
    for heading, entries in lists.items():
        if entries:
            say(heading + f": {', '.join(entries)}")
    say(msg("Quiet time under --watch: {quiet_seconds:g} seconds", quiet_seconds=listing.quiet_seconds))
    say(msg("To change any of this by hand: {file}", file=listing.file), "dim")
    say_notices(listing.notices)


def say_added(added: "AddedRules") -> None:
    for rule in added.rules:
        label = f"{rule.number}, “{rule.name}”" if rule.name else rule.number
        if added.dry_run:
            say(msg("Would add rule {label}: {description}", label=label, description=rule.description))
        elif added.is_new:
            say(msg("Added rule {label}: {description}", label=label, description=rule.description))
        else:
            say(msg("You already have rule {label}: {description}", label=label, description=rule.description))
    for remark in added.remarks:
        say(remark, "yellow")
    if added.matches:
        say_trials(added.matches)


def say_trials(trials: Sequence["Trial"]) -> None:
    if not trials:
        say(msg("The inbox is empty. Name a file to try the rules on it."))
        return
    print_table(
        [msg("File"), msg("Rule"), msg("What happens")],
        [(each.file, join(", ", each.rules), each.reason) for each in trials],
    )
