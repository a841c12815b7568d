"""Vectors from an OpenAI-compatible /embeddings endpoint."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from provider.errors import EndpointError
from provider.transport.clients import model_client
from provider.transport.endpoint import Endpoint
from provider.transport.failures import DESK_SETTINGS
from state.i18n import Localizable, msg
from state.model import ModelSettings
from state.text.plain_json import map_strings

MOST_AT_ONCE = 10  # DashScope refuses more.
# Failures are explained in the chat model's settings. These are the embedder's own.
_SETTING_NAMES = {
    "OPENAI_BASE_URL": "embeddings.base_url",
    "OPENAI_API_KEY": "embeddings.api_key",
    "DESKHAND_MODEL": "embeddings.model",
    DESK_SETTINGS: msg("the embeddings settings"),
}


class _Embeddings(Endpoint):
    def vectors(self, texts: Sequence[str]) -> list[list[float]]:
        request = {"model": self._settings.model, "input": list(texts), "encoding_format": "float"}
        with self._translated():
            options: Any = {"timeout": self._time_left()}
            reply: Any = model_client(self._settings).post("/embeddings", body=request, cast_to=object, options=options)
            rows = sorted(reply["data"], key=lambda row: row.get("index") or 0)  # Gemini leaves out a zero.
            return [[number + 0.0 for number in row["embedding"]] for row in rows]


def _with_own_settings(message: str) -> str:
    """A setting's name is always one of a message's values, so it is replaced in the code too."""
    text = message
    for theirs, ours in _SETTING_NAMES.items():
        text = text.replace(theirs, ours)
    if isinstance(message, Localizable):
        return Localizable(text, map_strings(lambda value: _SETTING_NAMES.get(value, value), message.code))
    return text


def embed_remotely(settings: ModelSettings, texts: Sequence[str]) -> list[list[float]]:
    endpoint, vectors = _Embeddings(settings), []
    try:
        for start in range(0, len(texts), MOST_AT_ONCE):
            vectors += endpoint.with_retries(partial(endpoint.vectors, texts[start : start + MOST_AT_ONCE]))
    except EndpointError as error:
        raise EndpointError(_with_own_settings(str(error)), error.status) from None
    if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) > 1 or not all(vectors):
        raise EndpointError(msg("{url} did not give one vector of the same size for each text.", url=settings.base_url))
    return vectors
