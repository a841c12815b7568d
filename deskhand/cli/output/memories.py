"""Tells the user what has been put in their memory."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from deskhand.cli.output.terminal import say, shorten

if TYPE_CHECKING:
    from state.memories import SavedMemory


def say_learned(facts: Iterable["SavedMemory"]) -> None:
    for fact in facts:
        if fact.status == "active":
            how = f"To use it in every run: deskhand memory confirm {fact.id}"
            say(f"Noted: “{fact.text}” {'It is in your profile.' if fact.profile else how}", "dim", aside=True)
            say_replaced(fact, aside=True)


def say_replaced(kept: "SavedMemory", aside: bool = False) -> None:
    for old in kept.replaces:
        say(
            f"It replaces: “{shorten(old.text, 200)}” Take that back with: deskhand memory confirm {old.id}",
            aside=aside,
        )
