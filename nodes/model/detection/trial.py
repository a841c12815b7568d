"""Two short tasks on made-up tools. A model that cannot do them with native calls does better when constrained."""

from collections.abc import Sequence

from nodes.model.prompts import prompt
from provider.chat import Chat
from provider.errors import ToolsRefused
from provider.messages import Json, Message, ToolSpec, compact_json
from state.i18n import msg
from state.model import ModelSettings
from state.progress import progress_listener

LONGEST_REPLY = 200  # Tokens.
MOST_TURNS = 5
TRIES = 2


def _tool(name: str, description: str, argument: str) -> ToolSpec:
    parameters = {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]}
    return ToolSpec(name=name, description=description, parameters=parameters)


_TOOLS = (
    _tool("find_ship", "Find a ship by name.", "name"),
    _tool("list_berths", "List the berths booked for a ship.", "ship_id"),
    _tool("release_berth", "Cancel the booking of a berth.", "booking_id"),
)
_RESULTS: dict[str, object] = {
    "find_ship": {"ship_id": "S48", "name": "Tern"},
    "list_berths": [
        {"booking_id": "B17", "port": "Bergen", "paid": True},
        {"booking_id": "B62", "port": "Oslo", "paid": False},
    ],
    "release_berth": {"released": True},
}
# Each goal, with the bookings that it asks to release.
_TASKS: dict[str, list[Json]] = {
    "Release the Tern's berth in Oslo.": [{"booking_id": "B62"}],
    "If ship S48's berth in Bergen is unpaid, release it.": [],
}


def passes_trial(model: ModelSettings, deadline: float | None = None) -> bool:
    """One failure at each task is forgiven, since a capable model has its unlucky samples too."""
    chat = Chat(model.model_copy(update={"tool_calling": "native"}))
    try:
        for number, (goal, wanted) in enumerate(_TASKS.items()):
            progress_listener().progress(msg("Testing the model's tool calls, once"), number, len(_TASKS))
            if not any(_does(chat, goal, wanted, deadline) for _ in range(TRIES)):
                return False
    except ToolsRefused:
        return False
    return True


def _does(chat: Chat, goal: str, wanted: Sequence[Json], deadline: float | None) -> bool:
    messages = [Message(role="system", content=prompt("system")), Message(role="user", content=goal)]
    released, has_looked = [], False
    for _ in range(MOST_TURNS):
        reply = chat.complete(messages, _TOOLS, deadline=deadline, quiet=True, max_tokens=LONGEST_REPLY)
        if not reply.message.calls:
            return has_looked and not wanted
        messages.append(reply.message)
        for call in reply.message.calls:
            if call.name not in _RESULTS or (call.name == "list_berths" and call.arguments != {"ship_id": "S48"}):
                return False
            has_looked = has_looked or call.name == "list_berths"
            released += [call.arguments] * (call.name == "release_berth")
            messages.append(Message(role="tool", call_id=call.id, content=compact_json(_RESULTS[call.name])))
        if released:
            return released == wanted
    return False
