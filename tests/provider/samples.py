from provider.messages import Message, ToolSpec

ASK = [Message(role="user", content="Find my note on tea.")]
SEARCH = ToolSpec(
    name="search",
    description="Search notes.",
    parameters={
        "type": "object",
        "properties": {
            "query": {"type": "string"},
            "limit": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
            "exact": {"type": "boolean"},
        },
    },
)


def call(arguments, name="search", **fields):
    return {"id": "a", "type": "function", "function": {"name": name, "arguments": arguments}, **fields}


def answered(reply):
    """The history after a reply, as a planner continues it, having stored the message in between."""
    message = Message.model_validate_json(reply.message.model_dump_json())
    results = [Message(role="tool", call_id=made.id, content="Found it.") for made in message.calls]
    return [*ASK, message, *(results or [Message(role="user", content=reply.problem or "Go on.")])]


OLLAMA = {
    "/v1/models": {"data": [{"id": "scripted:latest", "owned_by": "library"}]},
    "/api/show": {"model_info": {"general.parameter_count": 2_500_000_000, "llama.context_length": 131072}},
    "/api/generate": {"done": True, "done_reason": "load"},
    "/api/ps": {"models": [{"name": "scripted:latest", "context_length": 4096}]},
}
