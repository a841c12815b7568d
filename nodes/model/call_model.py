"""One call of the model, with its prompt and reply on record."""

import time
from collections.abc import Sequence

from ledger.ledger import Ledger
from nodes.model.conversation import Conversation, assemble, encode
from provider.errors import ProviderError
from provider.messages import Message, Reply, ToolSpec, compact_json
from state.model import ModelSettings
from state.progress import watcher
from state.runs import reply_id
from tools.execution.model_trace import ModelCall


def call_model(
    ledger: Ledger,
    conversation: Conversation,
    model: ModelSettings,
    preamble: Sequence[Message],
    tools: Sequence[ToolSpec],
    closing: Sequence[Message] = (),
    seconds: float | None = None,
) -> Reply:
    from provider.chat import Chat

    run = conversation.run
    parts = [conversation.store(encode(preamble)), *conversation.parts()]
    if closing:
        parts.append(conversation.store(encode(closing)))
    offered, _ = conversation.store(compact_json([tool.model_dump() for tool in tools]))
    call = ModelCall(ledger, run, run.step + 1, model.model, [reference for reference, _ in parts], offered)
    deadline = None if seconds is None else time.monotonic() + seconds
    try:
        prompt = assemble(text for _, text in parts)
        name = reply_id(run.id, ledger.runs.get(run.id).usage.calls + 1)
        reply = Chat(model).complete(prompt, tools, on_text=watcher().on_text, deadline=deadline, message_id=name)
    except ProviderError as error:
        call.record_failure(error)
        raise
    call.record(reply.usage, reply.model_dump_json(exclude={"usage"}, exclude_defaults=True))
    return reply
