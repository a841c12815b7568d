"""Quick checks of an endpoint, for `init` and `doctor`. Each raises a ProviderError that says what to change."""

import re
from functools import partial

from provider.chat import Chat
from provider.errors import EndpointError, ToolsRefused
from provider.messages import Message, ToolSpec
from provider.transport.endpoint import Endpoint
from state.i18n import join, msg
from state.model import ANTHROPIC, ModelSettings

_WEATHER = ToolSpec(
    name="get_weather",
    description="Get the weather in a city.",
    parameters={"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
)


def list_models(settings: ModelSettings) -> list[str]:
    """`settings.model` is not used, so any name will do before one is chosen."""
    endpoint = Endpoint(settings.model_copy(update={"max_retries": 0, "timeout": min(settings.longest_silence, 15)}))
    try:
        names = endpoint.with_retries(partial(endpoint.models, as_anthropic=settings.provider == ANTHROPIC))
    except EndpointError as error:
        if settings.provider or error.status not in (400, 401):
            raise
        try:  # The address may be a gateway to Anthropic.
            names = endpoint.with_retries(partial(endpoint.models, as_anthropic=True))
        except EndpointError:
            raise error from None
    return sorted(name.removeprefix("models/") for name in names)  # Gemini's prefix.


def check_key(settings: ModelSettings) -> None:
    """Ask for a few tokens, which also checks the model's name. Some servers list their models to anyone."""
    chat = Chat(settings.model_copy(update={"max_retries": 0, "max_tokens": 16}))
    try:
        chat.complete([Message(role="user", content="Say OK.")])
    except EndpointError as error:
        if "output limit was reached" not in str(error):  # OpenAI's reasoning models, once the key has passed.
            raise


def check_tool_calling(settings: ModelSettings) -> None:
    """The model must call a tool, and the endpoint must take the result back."""
    chat = Chat(settings.model_copy(update={"max_retries": 0}))
    question = Message(role="user", content="Get the weather in Oslo.")
    turn = chat.complete([question], [_WEATHER]).message
    if not turn.calls or any(call.name != _WEATHER.name or "city" not in call.arguments for call in turn.calls):
        failure = msg("{model} did not make a test tool call.", model=settings.model)
        if settings.tool_calling == "text":
            raise ToolsRefused(join(" ", [failure, msg("Choose another model.")]))
        raise ToolsRefused(join(" ", [failure, msg("Set tool_calling: auto, or choose another model.")]))
    results = [Message(role="tool", call_id=call.id, content="Rain, 7 °C") for call in turn.calls]
    chat.complete([question, turn, *results], [_WEATHER])


def check_json_replies(settings: ModelSettings) -> None:
    """All that constrained tool calling needs."""
    question = Message(role="user", content='Reply with this JSON and nothing else: {"city":"Oslo"}')
    reply = Chat(settings.model_copy(update={"max_retries": 0})).complete([question], schema=_WEATHER.parameters)
    if not re.search(r'\{\s*"city"\s*:', reply.message.content):
        raise EndpointError(
            msg("{model} can neither call a tool nor reply in JSON. Choose another model.", model=settings.model)
        )
