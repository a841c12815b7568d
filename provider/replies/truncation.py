"""Notice that Ollama dropped what did not fit its window. It answers anyway, and says nothing."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from provider.errors import ContextOverflow, ProviderError
from provider.media import text_in
from provider.messages import Json, compact_json
from provider.model_info import model_info
from provider.transport.failures import OLLAMA_ADVICE
from state.i18n import join, msg
from state.model import ModelSettings
from state.text.chinese import CHINESE

if TYPE_CHECKING:
    from provider.transport.endpoint import Endpoint

_AT_LEAST_A_TOKEN = re.compile(rf"[A-Za-z]+|\d{{1,3}}|[{CHINESE}]{{1,2}}")
_SMALLEST_WINDOW = 2048
_SECONDS_TO_RENDER = 30


def silent_truncation(
    raw: Json, request: Json, settings: ModelSettings, endpoint: "Endpoint"
) -> ContextOverflow | None:
    read = raw["usage"].get("prompt_tokens")
    if raw["system_fingerprint"] != "fp_ollama" or not read:
        return None
    window = model_info(settings).context_window
    if not (_fewer_tokens_than_words(read, request) or (window and _lost_some(read, window, request, endpoint))):
        return None
    window = window or max(_SMALLEST_WINDOW, 1 << (read - 1).bit_length())  # Its own choices are powers of two.
    lost = msg(
        "Ollama read only {read} tokens of a prompt that does not fit its window of {window}, and dropped the rest.",
        read=read,
        window=window,
    )
    return ContextOverflow(join(" ", [lost, OLLAMA_ADVICE]), window)


def _fewer_tokens_than_words(read: int, request: Json) -> bool:
    tools = (tool["function"]["description"] for tool in request.get("tools", ()))
    texts = [*map(text_in, request["messages"]), *tools]
    fewest = sum(len(_AT_LEAST_A_TOKEN.findall(text)) for text in texts)
    return fewest >= _SMALLEST_WINDOW and read < fewest * 0.9


def _lost_some(read: int, window: int, request: Json, endpoint: "Endpoint") -> bool:
    """Ollama drops whole turns, oldest first. If the last alone is too long, it cuts the prompt to the window."""
    if read >= window - 1:
        return True
    earlier = [turn for turn in request["messages"][:-1] if turn["role"] != "system"]
    # A token is at least a byte, so with this much room no turn can have been dropped.
    if not earlier or read + max(len(compact_json(turn).encode(errors="replace")) for turn in earlier) < window:
        return False
    said = [text_in(turn).strip() for turn in request["messages"] if turn["role"] == "user"]
    asked = {name: value for name, value in request.items() if name not in ("stream", "stream_options")}
    with suppress(ProviderError, LookupError, TypeError):  # This gives the prompt's text, and runs no model.
        body = asked | {"max_tokens": 1, "_debug_render_only": True}
        rendered = endpoint.look_up("/chat/completions", _SECONDS_TO_RENDER, body=body)["_debug_info"]
        return any(rendered["rendered_template"].count(text) < said.count(text) for text in said)
    return False
