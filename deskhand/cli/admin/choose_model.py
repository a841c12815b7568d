"""The part of `deskhand init` that chooses a model and tests it before anything is saved."""

import os
from pathlib import Path
from typing import Any

import typer
from pydantic import ValidationError

from deskhand.cli.output.terminal import say
from provider.errors import ProviderError
from provider.presets import PRESETS, Preset
from state.config.secrets import protect, save_secret
from state.errors import DeskhandError, UsageError
from state.model import ModelSettings
from state.text.validation_errors import explain

SAVED_KEY = "DESKHAND_API_KEY"
MOST_LISTED = 30
_OTHER = Preset("Another OpenAI-compatible endpoint", "", needs_key=False)


def preset_named(name: str) -> Preset:
    for preset in PRESETS:
        if preset.name.lower() == name.lower():
            return preset
    raise UsageError(f"There is no provider {name}. Use --base-url, or one of: {', '.join(p.name for p in PRESETS)}.")


def given_model(base_url: str, model: str | None) -> dict[str, Any]:
    """For scripts. The key stays in OPENAI_API_KEY, since one on a command line would reach the shell's history."""
    from provider.probe import check_key

    if not model:
        raise UsageError("Name the model too, with --model.")
    key = os.environ.get("OPENAI_API_KEY", "")
    settings = _settings(base_url, key, model)
    check_key(settings)
    return {"model": model, "base_url": settings.base_url} | ({"api_key": "${OPENAI_API_KEY}"} if key else {})


def ask_for_model(home: Path, has_one: bool) -> dict[str, Any] | None:
    """The config's `endpoint` section, or None to leave it as it is."""
    presets = [*PRESETS, _OTHER]
    say("\nA model is needed for `run` and `chat`. Organising works without one.", aside=True)
    say("  0 Keep the present one" if has_one else "  0 None for now", aside=True)
    for number, preset in enumerate(presets, 1):
        say(f"  {number} {preset.name}", aside=True)
    while number := typer.prompt("Provider", default=0, err=True):
        if not 0 < number <= len(presets):
            continue
        try:
            return _set_up(presets[number - 1], home)
        except DeskhandError as error:
            say(str(error), "red", aside=True)
            if not typer.confirm("Try again?", default=True, err=True):
                break
    return None


def _set_up(preset: Preset, home: Path) -> dict[str, Any]:
    from provider.probe import check_key

    if preset.note:
        say(preset.note, "dim", aside=True)
    base_url = typer.prompt("Address", default=preset.base_url or None, err=True)
    question = "API key" if preset.needs_key else "API key (Enter for none)"
    key = typer.prompt(
        question, default=None if preset.needs_key else "", show_default=False, hide_input=True, err=True
    )
    names = _model_names(_settings(base_url, key, "unchosen"))
    if names:
        say(f"It offers: {', '.join(names[:MOST_LISTED])}{', …' if names[MOST_LISTED:] else ''}", aside=True)
    model = typer.prompt("Model", default=names[0] if len(names) == 1 else None, err=True).strip()
    settings = _settings(base_url, key, model)
    check_key(settings)
    say(f"{model} answered.", "green", aside=True)
    if settings.api_key:
        save_secret(home, SAVED_KEY, settings.api_key.get_secret_value())
    return {"model": model, "base_url": settings.base_url} | ({"api_key": f"${{{SAVED_KEY}}}"} if key.strip() else {})


def _model_names(settings: ModelSettings) -> list[str]:
    from provider.probe import list_models

    try:
        return list_models(settings)
    except ProviderError as error:
        if getattr(error, "status", None) in (404, 405):  # Not every endpoint lists its models.
            return []
        raise


def _settings(base_url: str, key: str, model: str) -> ModelSettings:
    try:
        return ModelSettings.model_validate({"model": model, "base_url": base_url, "api_key": protect(key.strip())})
    except ValidationError as error:
        raise UsageError(explain(error)) from None
