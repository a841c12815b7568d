"""Tells the user what has been put in their memory, where it came from, and what forgetting it would erase."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from deskhand.cli.output.rules import say_notices
from deskhand.cli.output.terminal import clock, print_json, say, shorten
from deskhand.cli.output.words import word
from state.i18n import join, msg

if TYPE_CHECKING:
    from state.memories import ForgetPlan, MemoryHistory, SavedMemory


def say_learned(facts: Iterable["SavedMemory"]) -> None:
    for fact in facts:
        if fact.status == "active":
            how = msg("To keep it in your profile: deskhand memory confirm {id}", id=fact.id)
            standing = msg("It is in your profile.") if fact.profile else how
            say(msg("Noted: “{text}” {standing}", text=fact.text, standing=standing), "dim", aside=True)
            say_replaced(fact, aside=True)


def say_replaced(kept: "SavedMemory", aside: bool = False) -> None:
    for old in kept.replaces:
        say(
            msg(
                "It replaces: “{text}” Take that back with: deskhand memory confirm {id}",
                text=shorten(old.text, 200),
                id=old.id,
            ),
            aside=aside,
        )


def show_saved(kept: "SavedMemory", as_json: bool) -> None:
    if as_json:
        print_json(kept)
    else:
        if kept.profile:
            say(msg("{id} is in the profile: {text}", id=kept.id, text=kept.text))
        else:
            say(msg("{id} is active: {text}", id=kept.id, text=kept.text))
        say_replaced(kept)
        say_notices([kept.rule_notice])


def say_what_goes(preview: "ForgetPlan", aside: bool) -> None:
    lists = {
        msg("Memories that go"): preview.forgotten,
        msg("Memories that lose these words"): preview.struck_from,
        msg("Runs whose traces lose them"): preview.runs,
        msg("Runs that lose the model's whole reply, since it was written with this in view"): preview.replies,
        msg("Threads whose checkpoints go"): preview.threads,
        msg("Waiting actions that are withdrawn"): preview.withdrawn,
        msg("Moves of notes that have these words, which stay so that they can be undone"): preview.kept_for_undo,
        msg(
            "Replies that had it in view but show no sign of it, which --every-reply erases"
        ): preview.unrelated_replies,
    }
    for heading, ids in lists.items():
        if ids:
            named = ", ".join(ids[:10]) + ", …" * (len(ids) > 10)
            say(msg("{heading} ({count:,}): {ids}", heading=heading, count=len(ids), ids=named), aside=aside)
    for fact in preview.facts:
        status = msg("replaced") if fact.status == "superseded" else word(fact.status)
        standing = msg("in the profile") if fact.profile else status
        say(
            msg("This fact goes ({id}, {standing}): “{text}”", id=fact.id, standing=standing, text=fact.text),
            aside=aside,
        )
    for rule in preview.rules:
        say(msg("This rule goes, so organising no longer follows it: {rule}", rule=rule), aside=aside)
    say(msg("Notes, backups and eval cases are not touched."), aside=aside)


def say_sources(found: "MemoryHistory") -> None:
    say(found.text, "bold")
    say(
        join(
            ", ", [*map(word, (found.kind, found.origin, found.status)), msg("in the profile") if found.profile else ""]
        )
    )
    for source in found.sources:
        place = msg(" in run {run} on thread {thread}", run=source.run, thread=source.thread) if source.run else ""
        say(f"{clock(source.at.timestamp())}  " + word(source.how) + place)
    if found.replaced_by:
        say(
            msg(
                "Replaced by {successor}. Bring it back with: deskhand memory confirm {id}",
                successor=found.replaced_by,
                id=found.id,
            )
        )
    say_replaced(found)
    say_notices([found.rule_notice])
    if found.recalled_in:
        say(msg("Recalled in: {runs}", runs=", ".join(found.recalled_in)))
