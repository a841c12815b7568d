"""Choosing a model, for `deskhand init` and the console: its part of the config, and a trial before that is saved."""

import re
from pathlib import Path

from pydantic import ValidationError

from provider.errors import ProviderError
from provider.messages import Json
from provider.presets import PRESETS, Preset
from state.config.endpoints import may_have_tags, split_model
from state.config.secrets import protect
from state.errors import UsageError
from state.i18n import msg
from state.model import ANTHROPIC, ANTHROPIC_URL, ModelSettings
from state.text.validation_errors import explain

SAVED_KEY = "DESKHAND_API_KEY"
OTHER = Preset(msg("Another OpenAI-compatible endpoint"), "", needs_key=False)
CHOICES = (*PRESETS, OTHER)
_ADDRESS = {"model", "provider", "base_url", "api_version", "use_responses_api"}


def try_model(home: Path, settings: ModelSettings) -> tuple[str, str | None]:
    """Raises unless it answers and can call a tool. Returns how it went, and any advice on its context window."""
    from nodes.model.detection.tool_calling import ToolCallingChoice
    from provider.model_info import window_advice
    from provider.probe import check_key

    check_key(settings)
    (choice := ToolCallingChoice(home, settings)).check()
    if choice.is_constrained:
        outcome = msg("{model} answered. It will call tools through constrained replies.", model=settings.model)
    else:
        outcome = msg("{model} answered and called a tool.", model=settings.model)
    return outcome, window_advice(settings)


def offered_models(preset: Preset, base_url: str, key: str, saved: Json) -> list[str]:
    unchosen = settings_of(endpoint_section(preset, base_url, "unchosen", saved), key)
    # Azure lists the models that could be deployed, and takes only the names of deployments.
    on_azure = preset.name == "Azure" or unchosen.api_version
    return re.findall(r"/deployments/([^/]+)", unchosen.base_url) if on_azure else _model_names(unchosen)


def _model_names(settings: ModelSettings) -> list[str]:
    from provider.probe import list_models

    try:
        return list_models(settings)
    except ProviderError as error:
        if getattr(error, "status", None) in (403, 404, 405):  # Not every endpoint or key lists its models.
            return []
        raise


def endpoint_section(preset: Preset, base_url: str, model: str, saved: Json) -> Json:
    """The new `endpoint` section, without its key. The user's other settings stay, and are tested with it."""
    provider = preset.provider
    if not provider and f"{base_url.strip()}/".startswith(f"{ANTHROPIC_URL}/"):
        provider = ANTHROPIC
    address = settings_of({"model": model, "provider": provider, "base_url": base_url}, "").model_dump(include=_ADDRESS)
    replaced = {*_ADDRESS, "api_key", *(["extra_body"] if saved.get("provider") != address["provider"] else [])}
    kept = {key: value for key, value in saved.items() if key not in replaced}
    if not address["provider"] and split_model(model, may_have_tags(address))[0]:
        address["provider"] = "openai"  # A gateway's name for a model, which would be read as naming a provider.
    return kept | {key: value for key, value in address.items() if value}


def settings_of(section: Json, key: str) -> ModelSettings:
    try:
        return ModelSettings.model_validate(section | {"api_key": protect(key.strip())})
    except ValidationError as error:
        raise UsageError(explain(error)) from None
