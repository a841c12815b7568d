"""The part of `deskhand init` that chooses a model and tests it before anything is saved."""

import os
from pathlib import Path

from deskhand.cli.output.questions import agrees, ask
from deskhand.cli.output.terminal import say
from deskhand.services.model_setup import (
    CHOICES,
    OTHER,
    SAVED_KEY,
    endpoint_section,
    offered_models,
    settings_of,
    try_model,
)
from provider.messages import Json
from provider.presets import PRESETS, Preset
from state.config.endpoints import may_have_tags, split_model
from state.config.secrets import save_secret
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.model import OPENAI_URL, ModelSettings, variable_name

MOST_LISTED = 30


def given_model(home: Path, provider: str | None, base_url: str | None, model: str | None, saved: Json) -> Json:
    """For scripts. The key stays in its variable, since one on a command line would reach the shell's history."""
    if not model:
        raise UsageError(msg("Name the model too, with --model."))
    if not provider:
        provider, model = split_model(model, may_have_tags({"base_url": base_url or os.environ.get("OPENAI_BASE_URL")}))
    preset = _preset_named(provider) if provider else OTHER
    is_address_given = bool(base_url)
    if not base_url and (preset is OTHER or preset.provider):
        base_url = os.environ.get(variable_name(preset.provider, "BASE_URL"))
    if not (base_url or preset.base_url or preset.provider or preset is OTHER):
        raise UsageError(msg("Give the address too, with --base-url. {note}", note=preset.note))
    section = endpoint_section(preset, base_url or preset.base_url, model, saved)
    variable = _key_variable(preset, section, is_address_given or preset is OTHER)
    _test(home, settings_of(section, os.environ[variable] if variable else ""))
    return section | ({"api_key": f"${{{variable}}}"} if variable else {})


def _key_variable(preset: Preset, section: Json, is_address_given: bool) -> str | None:
    """OPENAI_API_KEY goes to an address that the user gave, or set beside it. Never to a preset's unasked."""
    provider = section.get("provider", "openai")
    names = [variable_name(provider, "API_KEY") if provider != "openai" else preset.key_variable]
    beside = os.environ.get("OPENAI_BASE_URL", "").rstrip("/") or OPENAI_URL
    if not preset.provider and (is_address_given or beside == preset.base_url):
        names.append("OPENAI_API_KEY")
    variable = next((name for name in names if name.isupper() and os.environ.get(name)), None)
    if preset.needs_key and not (variable or is_address_given):
        if wanted := next(filter(None, names), None):
            raise UsageError(msg("{provider} needs a key. Set {variable}.", provider=preset.name, variable=wanted))
        raise UsageError(
            msg(
                "{provider} needs a key. Set OPENAI_API_KEY, and unset OPENAI_BASE_URL, which names another endpoint.",
                provider=preset.name,
            )
        )
    return variable


def ask_for_model(home: Path, saved: Json) -> Json | None:
    """The config's `endpoint` section, or None to leave it as it is."""
    presets = CHOICES
    say("\n" + msg("A model is needed for `run` and `chat`. Organising works without one."), aside=True)
    say("  0 " + (msg("Keep the present one") if saved else msg("None for now")), aside=True)
    for number, preset in enumerate(presets, 1):
        say(f"{number:>3} " + preset.name, aside=True)
    while number := ask(msg("Provider"), default=0):
        if not 0 < number <= len(presets):
            continue
        try:
            return _set_up(presets[number - 1], home, saved)
        except DeskhandError as error:
            say(str(error), "red", aside=True)
            if not agrees(msg("Try again?"), default=True):
                break
    return None


def _preset_named(name: str) -> Preset:
    """Any other name is left for LangChain to know."""
    for preset in PRESETS:
        if preset.name.lower().replace(" ", "") == name.lower().replace(" ", ""):
            return preset
    return Preset(name, "", needs_key=False, provider=name if ":" in name else name.lower())


def _set_up(preset: Preset, home: Path, saved: Json) -> Json:
    if preset.note:
        say(preset.note, "dim", aside=True)
    base_url = ask(msg("Address"), default=preset.base_url or None)
    question = msg("API key") if preset.needs_key else msg("API key (Enter for none)")
    key = ask(question, default=None if preset.needs_key else "", show_default=False, hide_input=True)
    if names := offered_models(preset, base_url, key, saved):
        models = ", ".join(names[:MOST_LISTED]) + ", …" * (len(names) > MOST_LISTED)
        say(msg("It offers: {models}", models=models), aside=True)
    model = ask(msg("Model"), default=names[0] if len(names) == 1 else None).strip()
    section = endpoint_section(preset, base_url, model, saved)
    _test(home, settings := settings_of(section, key))
    if settings.api_key:
        save_secret(home, SAVED_KEY, settings.api_key.get_secret_value())
    return section | ({"api_key": f"${{{SAVED_KEY}}}"} if settings.api_key else {})


def _test(home: Path, settings: ModelSettings) -> None:
    say(msg("Testing {model}…", model=settings.model), "dim", aside=True)
    outcome, advice = try_model(home, settings)
    say(outcome, "green", aside=True)
    if advice:
        say(advice, "yellow", aside=True)
