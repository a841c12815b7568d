"""Chooses a desk's model. The desk wins over the environment, and that over the config's `endpoint` section."""

import os
import re
from typing import Any

from pydantic import ValidationError

from state.config.desks import Desk, ModelOptions
from state.config.secrets import expand, protect
from state.errors import UsageError
from state.model import ANTHROPIC, ModelSettings, variable_name
from state.text.validation_errors import explain

NO_MODEL = (
    "An open goal needs a model. Run `deskhand init` to choose one, or set DESKHAND_MODEL, OPENAI_BASE_URL and "
    "OPENAI_API_KEY. Organising an inbox needs none: deskhand organize"
)
_PREFIXED = re.compile(r"(?!ft:)([a-z_]+):(.+)")  # As in LangChain. OpenAI's fine-tuned models start with "ft:".
_OF_ONE_PROVIDER = ("base_url", "api_key", "api_version", "use_responses_api", "extra_body")


def resolve_model(shared: ModelOptions, desk: Desk, where: str) -> ModelSettings | None:
    layers = _layers(_written(shared), _written(desk))
    values = {key: value for layer in layers for key, value in layer.items()}
    if not values.get("model"):
        return None
    # A key goes only to the endpoint that it was set beside, never to one that another layer names.
    if named := [layer for layer in layers if "base_url" in layer]:
        beside = [layer for layer in layers if layer.get("base_url") == named[-1]["base_url"]]
        if "base_url" not in layers[-1]:
            beside.append(layers[-1])
        values["api_key"] = next((layer["api_key"] for layer in reversed(beside) if "api_key" in layer), None)
        if named[-1]["base_url"] != layers[0].get("base_url", named[-1]["base_url"]):
            values |= {key: layers[-1].get(key) for key in ("api_version", "use_responses_api")}
    for key in ("model", "base_url", "api_key"):
        if values.get(key):
            values[key] = expand(values[key], f"{where}: {key}", secret=False)
    protect((values.get("api_key") or "").strip())
    try:
        return ModelSettings.model_validate(values)
    except ValidationError as error:
        raise UsageError(f"The model's settings, in {where} or the environment: {explain(error)}") from None


def split_model(name: str, addressed: bool) -> tuple[str | None, str]:
    """The provider that a name starts with, and the rest. With an address it may be Ollama's, where a tag follows."""
    prefixed = _PREFIXED.fullmatch(name)
    return (prefixed[1], prefixed[2]) if prefixed and (prefixed[1] == ANTHROPIC or not addressed) else (None, name)


def _layers(shared: dict[str, Any], desk: dict[str, Any]) -> list[dict[str, Any]]:
    """The config's, the environment's and the desk's, without what was set for another provider than the chosen."""
    layers = [shared, _environment(None) | _named_model(), desk]
    providers: list[str | None] = []
    addressed = any("base_url" in layer or "provider" in layer for layer in layers)
    for layer in layers:
        providers.append(_take_provider(layer, providers[-1] if providers else None, addressed))
    chosen = providers[-1]
    for layer, provider in zip(layers, providers, strict=True):
        if provider != chosen:
            for key in _OF_ONE_PROVIDER:
                layer.pop(key, None)
    layers[1] = _environment(chosen) | {key: layers[1][key] for key in _named_model()}
    return [*layers[:-1], desk | {"provider": chosen}]


def _take_provider(layer: dict[str, Any], inherited: str | None, addressed: bool) -> str | None:
    """A layer names one outright or before its model. One with a model and an address of its own means OpenAI's API."""
    provider = layer.pop("provider", None)
    if not provider and layer.get("model"):
        provider, layer["model"] = split_model(layer["model"], addressed)
    if provider:
        return None if provider == "openai" else str(provider)
    return None if "model" in layer and "base_url" in layer else inherited


def _named_model() -> dict[str, str]:
    return {"model": name} if (name := os.environ.get("DESKHAND_MODEL")) else {}


def _environment(provider: str | None) -> dict[str, str]:
    if provider and ":" in provider:
        return {}
    names = {key: variable_name(provider, key.upper()) for key in ("base_url", "api_key")}
    return {key: os.environ[name] for key, name in names.items() if os.environ.get(name)}


def _written(options: ModelOptions) -> dict[str, Any]:
    return {key: getattr(options, key) for key in options.model_fields_set if key in ModelOptions.model_fields}
