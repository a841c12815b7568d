"""What a server tells about its model: the context window in use, and the number of parameters."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from provider.errors import ProviderError
from provider.messages import Json
from state.i18n import msg
from state.model import ModelSettings

if TYPE_CHECKING:
    from provider.transport.endpoint import Endpoint

_SECONDS_TO_ANSWER = 3
_SECONDS_TO_LOAD = 120
_SECONDS_KEPT = 300  # A server may be restarted with another window while Deskhand runs.
_HOSTS_THAT_TELL_NOTHING = (
    "api.openai.com",
    "api.deepseek.com",
    "generativelanguage.googleapis.com",
    ".aliyuncs.com",
    ".azure.com",
)
_WINDOW_FIELDS = ("max_model_len", "context_length", "context_window")  # vLLM, OpenRouter and Groq.
_ROOMY_WINDOW = 8192
_HOW_TO_WIDEN = {
    "ollama": msg("Start Ollama with a larger OLLAMA_CONTEXT_LENGTH"),
    "llama.cpp": msg("Start llama-server with a larger -c"),
    "vllm": msg("Start vLLM with a larger --max-model-len"),
    "lmstudio": msg("Load the model with a larger context length"),
}
_NOT_AS_DOCUMENTED = (ProviderError, AttributeError, LookupError, TypeError)


@dataclass(frozen=True)
class ModelInfo:
    """A server's account of a model. None is what it does not tell.

    `server` is "ollama", "llama.cpp", "vllm" or "lmstudio". Each of them holds a reply to a JSON Schema.
    """

    server: str | None = None
    context_window: int | None = None
    parameters: int | None = None


_known: dict[str, tuple[float, ModelInfo]] = {}


def model_info(settings: ModelSettings) -> ModelInfo:
    """Never raises: the model call that follows reports a server's faults."""
    key = settings.identity
    expires, info = _known.get(key, (0, ModelInfo()))
    if time.monotonic() >= expires:
        with suppress(*_NOT_AS_DOCUMENTED):
            info = _ask(settings)
        _known[key] = time.monotonic() + _SECONDS_KEPT, info
    return info


def forget_model_info(settings: ModelSettings) -> None:
    """After a failed call, since the user may now start the server, pull the model or widen its window."""
    _known.pop(settings.identity, None)


def with_server_window(settings: ModelSettings) -> ModelSettings:
    """The settings with the server's window, unless the user set one."""
    if "context_window" in settings.model_fields_set or not (window := model_info(settings).context_window):
        return settings
    return settings.model_copy(update={"context_window": window})


def window_advice(settings: ModelSettings) -> str | None:
    """What to change where the server's window is too small for a desk, or smaller than `context_window`."""
    info = model_info(settings)
    if not (window := info.context_window):
        return None
    how = _HOW_TO_WIDEN.get(info.server or "", msg("Choose a model with a larger one"))
    if "context_window" in settings.model_fields_set and settings.context_window > window:
        return msg(
            "context_window is {context_window}, but the server gives {window} tokens. Remove the setting.",
            context_window=settings.context_window,
            window=window,
        )
    if window < _ROOMY_WINDOW:
        return msg(
            "The window of {window} tokens holds few steps of a goal. {how}: {wanted} or more.",
            window=window,
            how=how,
            wanted=_ROOMY_WINDOW,
        )
    return None


def _ask(settings: ModelSettings) -> ModelInfo:
    """The list of models shows which server it is, so no other gets a request for a path that it lacks."""
    if settings.provider:
        from provider.integrations.models import chat_model

        return ModelInfo(
            None, _count((chat_model(settings, settings.extra_body).profile or {}).get("max_input_tokens"))
        )
    if settings.api_version or settings.host.endswith(_HOSTS_THAT_TELL_NOTHING):
        return ModelInfo()
    from provider.transport.endpoint import Endpoint

    endpoint, root, name = Endpoint(settings), settings.base_url.removesuffix("/v1"), settings.model
    listed = endpoint.look_up("/models", _SECONDS_TO_ANSWER)["data"]
    entry: Json = next((each for each in listed if each["id"].lower() in (name.lower(), f"{name.lower()}:latest")), {})
    if not entry and len(listed) == 1 and listed[0].get("owned_by") == "llamacpp":
        entry = listed[0]  # It serves its one model under any name.
    owner = entry.get("owned_by")
    if owner == "llamacpp":
        return _llama_cpp(endpoint, root, entry)
    if window := next(filter(None, (_count(entry.get(field)) for field in _WINDOW_FIELDS)), None):
        return ModelInfo("vllm" if owner == "vllm" else None, window)
    if owner == "organization_owner":
        return _lm_studio(endpoint, root, entry["id"])
    if ":" in entry.get("id", ""):  # Ollama lists each name with its tag.
        return _ollama(endpoint, root, entry["id"])
    return ModelInfo()


def _llama_cpp(endpoint: "Endpoint", root: str, entry: Json) -> ModelInfo:
    """`n_ctx` is the window of one slot. `n_ctx_train` in the list is only what the model could take."""
    meta = entry.get("meta") or {}
    window = meta.get("n_ctx")
    with suppress(*_NOT_AS_DOCUMENTED):
        props = endpoint.look_up(f"{root}/props", _SECONDS_TO_ANSWER, query={"model": entry["id"]})
        window = props["default_generation_settings"]["n_ctx"]
    return ModelInfo("llama.cpp", _count(window), _count(meta.get("n_params")))


def _lm_studio(endpoint: "Endpoint", root: str, name: str) -> ModelInfo:
    listed = endpoint.look_up(f"{root}/api/v0/models", _SECONDS_TO_ANSWER)["data"]
    windows = {each["id"]: each.get("loaded_context_length") for each in listed}
    return ModelInfo("lmstudio", _count(windows.get(name)))


def _ollama(endpoint: "Endpoint", root: str, name: str) -> ModelInfo:
    """Ollama chooses the window as it loads a model, so this loads it, as the next call would."""
    shown = endpoint.look_up(f"{root}/api/show", _SECONDS_TO_ANSWER, body={"model": name})
    facts = shown["model_info"]
    parameters, window = _count(facts.get("general.parameter_count")), None
    if shown.get("remote_host"):  # A cloud model has its whole window, and is not held to a schema.
        return ModelInfo(None, _count(facts.get(f"{facts['general.architecture']}.context_length")), parameters)
    with suppress(*_NOT_AS_DOCUMENTED):
        endpoint.look_up(f"{root}/api/generate", _SECONDS_TO_LOAD, body={"model": name})
        running = endpoint.look_up(f"{root}/api/ps", _SECONDS_TO_ANSWER)["models"]
        window = {each["name"]: each["context_length"] for each in running}[name]
    return ModelInfo("ollama", _count(window), parameters)


def _count(value: Any) -> int | None:
    return value if type(value) is int and value > 0 else None
