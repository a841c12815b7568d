"""What the user's message asks for. It is settled before the model reads a result, so no result can widen it."""

from collections.abc import Sequence

from nodes.model.constrained.questions import Ask, fields_of, question
from nodes.model.constrained.schemas import PHRASE, one_of, record
from nodes.model.conversation import Conversation
from nodes.model.grammar.requests import requests_in
from provider.messages import Message

NO_TOOL = "none"
UNKNOWN = "?"  # The reply could not be read. It allows lookups, and no change.


def stored_intent(conversation: Conversation) -> list[str] | None:
    """From the turn's marks, which outlast the forgetting of its text."""
    return next((turn.marks for turn in conversation.own if turn.kind == "intent"), None)


def classify(conversation: Conversation, tools: Sequence[str], ask: Ask) -> list[str]:
    """The tools that do what the message asks, in the end. None, for a message that needs no tool.

    Asked for a list, a small model pads it. So it names one tool for the message, and one for each request in it.
    """
    run, schema = conversation.run, record(user_wants_to=PHRASE, tool=one_of(*tools, NO_TOOL))
    exchange = [question("classify", run)]
    exchange.append((reply := ask(exchange, schema, with_prefetch=False)).message)
    named = [fields_of(reply).get("tool", UNKNOWN)]
    for request in requests_in(run.goal):
        named.append(
            fields_of(ask([*exchange, question("part", run, part=request)], schema, with_prefetch=False)).get("tool")
        )
    intent = list(dict.fromkeys(each for each in named if each in (*tools, UNKNOWN)))
    conversation.add("intent", [*exchange, Message(role="user", content="Go on.")], marks=intent)
    return intent
