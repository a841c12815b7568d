"""Chooses a desk's model. The desk wins over the environment, and that over the config's `endpoint` section."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from state.config.desks import Desk, ModelOptions
from state.config.secrets import expand, protect
from state.errors import UsageError
from state.i18n import msg
from state.model import ANTHROPIC, ANTHROPIC_URL, OPENAI_URL, ModelSettings, variable_name
from state.text.validation_errors import explain

NO_MODEL = msg(
    "An open goal needs a model. Run `deskhand init` to choose one, or set DESKHAND_MODEL, "
    "OPENAI_BASE_URL and OPENAI_API_KEY. Organising an inbox needs none: deskhand organize"
)
_PREFIXED = re.compile(r"(?!ft:)([a-z_]+):(.+)")  # As in LangChain. OpenAI's fine-tuned models start with "ft:".
_OPENAI = "openai"
_NEVER_A_MODEL = (ANTHROPIC, "ollama")
_OF_ONE_PROVIDER = ("base_url", "api_key", "api_version", "use_responses_api", "extra_body")


def resolve_model(shared: ModelOptions, desk: Desk, where: str, *overrides: ModelOptions) -> ModelSettings | None:
    """`overrides` win over the desk. One that changes the provider leaves the desk's key and address behind."""
    layers = _layers(*map(_written, (shared, desk, *overrides)))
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
        raise UsageError(
            msg("The model's settings, in {where} or the environment: {problems}", where=where, problems=explain(error))
        ) from None


def split_model(name: str, has_tags: bool) -> tuple[str | None, str]:
    """The provider that a name starts with, and the rest. A server may have names with tags, such as `mistral:7b`."""
    prefixed = _PREFIXED.fullmatch(name)
    if prefixed and (prefixed[1] in _NEVER_A_MODEL or not has_tags):
        return prefixed[1], prefixed[2]
    return None, name


def may_have_tags(layer: Mapping[str, Any]) -> bool:
    """Whether the endpoint is another than OpenAI's or Anthropic's own, whose models have no tags."""
    is_other_address = (layer.get("base_url") or OPENAI_URL).rstrip("/") not in (OPENAI_URL, ANTHROPIC_URL)
    return is_other_address or (layer.get("provider") or _OPENAI).lower() not in (_OPENAI, ANTHROPIC)


def _layers(shared: dict[str, Any], *desks: dict[str, Any]) -> list[dict[str, Any]]:
    """The config's, the environment's and the desk's, without what was set for another provider than the chosen."""
    layers = [shared, _environment(None) | _named_model(), *desks]
    has_tags = any(map(may_have_tags, layers))
    named = [_take_provider(layer, has_tags) for layer in layers]
    chosen = _last(named)
    for position, layer in enumerate(layers):
        meant = named[: position + 1]
        if position > 1 and "model" in shared and not any("base_url" in desk for desk in desks):
            del meant[1]  # A desk's key was written for the config's provider, whichever one a shell chooses.
        if _last(meant) != chosen:
            for key in _OF_ONE_PROVIDER:
                layer.pop(key, None)
    environment = _environment(chosen) | {key: layers[1][key] for key in _named_model()}
    return [shared, environment, {key: value for desk in desks for key, value in desk.items()} | {"provider": chosen}]


def _take_provider(layer: dict[str, Any], has_tags: bool) -> str | None:
    """A layer names one outright or before its model. One with a model and an address of its own means OpenAI's API."""
    provider: str | None = layer.pop("provider", None)
    if not provider and layer.get("model"):
        with suppress(UsageError):  # An unset variable matters only in the name that is used.
            provider, layer["model"] = split_model(expand(layer["model"], "", secret=False), has_tags)
    if provider:
        return provider if ":" in provider else provider.lower()
    return _OPENAI if "model" in layer and "base_url" in layer else None


def _last(providers: list[str | None]) -> str:
    return next(filter(None, reversed(providers)), _OPENAI)


def _named_model() -> dict[str, str]:
    return {"model": name} if (name := os.environ.get("DESKHAND_MODEL")) else {}


def _environment(provider: str | None) -> dict[str, str]:
    if provider and ":" in provider:
        return {}
    names = {key: variable_name(provider, key.upper()) for key in ("base_url", "api_key")}
    return {key: os.environ[name] for key, name in names.items() if os.environ.get(name)}


def _written(options: ModelOptions) -> dict[str, Any]:
    return {key: getattr(options, key) for key in options.model_fields_set if key in ModelOptions.model_fields}
