"""Finds the turn that a chat client means when it starts from an old checkpoint, to edit or regenerate."""

from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.messages import AnyMessage
from langgraph.types import StateSnapshot

from state.errors import NotAllowedError
from state.i18n import msg
from state.messages import ASKED_IN

MOVED_ON = msg("The thread has moved on from that checkpoint, so nothing was done. Read its state again.")
_BETWEEN_TURNS = {"__start__", "recall"}


@dataclass(frozen=True)
class EarlierTurn:
    """A turn's run, and the messages in state from its question on."""

    run: str
    messages: Sequence[AnyMessage]


def earlier_turn(old: StateSnapshot, latest: StateSnapshot, has_message: bool) -> EarlierTurn:
    """The turn that was under way at the checkpoint or, for a new message sent from a pause or an end, the next."""
    messages: list[AnyMessage] = latest.values.get("messages", [])
    under_way = set(old.next) - _BETWEEN_TURNS - ({"approve"} if has_message else set())
    asked = {each.response_metadata.get(ASKED_IN): at for at, each in enumerate(messages) if each.type == "human"}
    if not old.created_at or not (under_way or has_message):
        raise NotAllowedError(MOVED_ON)
    run = old.values.get("run") if under_way else _next_run(old, messages)
    if not run or run not in asked:
        raise NotAllowedError(MOVED_ON)
    return EarlierTurn(run, messages[asked[run] :])


def _next_run(old: StateSnapshot, messages: Sequence[AnyMessage]) -> str | None:
    questions = [each for each in messages if each.type == "human"]
    known = [each.id for each in old.values.get("messages", ()) if each.type == "human"]
    ids = [each.id for each in questions]
    if not known:
        place = 0
    elif known[-1] in ids:
        place = ids.index(known[-1]) + (old.next != ("recall",))  # There the question has just come in.
    else:
        return None
    return next((each.response_metadata.get(ASKED_IN) for each in questions[place:]), None)
