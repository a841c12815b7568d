"""The part of `deskhand init` that chooses a model and tests it before anything is saved."""

import os
import re
from pathlib import Path

from pydantic import ValidationError

from deskhand.cli.output.questions import agrees, ask
from deskhand.cli.output.terminal import say
from provider.errors import ProviderError
from provider.messages import Json
from provider.model_info import window_advice
from provider.presets import PRESETS, Preset
from state.config.endpoints import may_have_tags, split_model
from state.config.secrets import protect, save_secret
from state.errors import DeskhandError, UsageError
from state.i18n import msg
from state.model import ANTHROPIC, ANTHROPIC_URL, OPENAI_URL, ModelSettings, variable_name
from state.text.validation_errors import explain

SAVED_KEY = "DESKHAND_API_KEY"
MOST_LISTED = 30
_ADDRESS = {"model", "provider", "base_url", "api_version", "use_responses_api"}
_OTHER = Preset(msg("Another OpenAI-compatible endpoint"), "", needs_key=False)


def given_model(home: Path, provider: str | None, base_url: str | None, model: str | None, saved: Json) -> Json:
    """For scripts. The key stays in its variable, since one on a command line would reach the shell's history."""
    if not model:
        raise UsageError(msg("Name the model too, with --model."))
    if not provider:
        provider, model = split_model(model, may_have_tags({"base_url": base_url or os.environ.get("OPENAI_BASE_URL")}))
    preset = _preset_named(provider) if provider else _OTHER
    is_address_given = bool(base_url)
    if not base_url and (preset is _OTHER or preset.provider):
        base_url = os.environ.get(variable_name(preset.provider, "BASE_URL"))
    if not (base_url or preset.base_url or preset.provider or preset is _OTHER):
        raise UsageError(msg("Give the address too, with --base-url. {note}", note=preset.note))
    section = _section(preset, base_url or preset.base_url, model, saved)
    variable = _key_variable(preset, section, is_address_given or preset is _OTHER)
    _test(home, _settings(section, os.environ[variable] if variable else ""))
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
    presets = [*PRESETS, _OTHER]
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
    unchosen = _settings(_section(preset, base_url, "unchosen", saved), key)
    # Azure lists the models that could be deployed, and takes only the names of deployments.
    on_azure = preset.name == "Azure" or unchosen.api_version
    names = re.findall(r"/deployments/([^/]+)", unchosen.base_url) if on_azure else _model_names(unchosen)
    if names:
        models = ", ".join(names[:MOST_LISTED]) + ", …" * (len(names) > MOST_LISTED)
        say(msg("It offers: {models}", models=models), aside=True)
    model = ask(msg("Model"), default=names[0] if len(names) == 1 else None).strip()
    section = _section(preset, base_url, model, saved)
    _test(home, settings := _settings(section, key))
    if settings.api_key:
        save_secret(home, SAVED_KEY, settings.api_key.get_secret_value())
    return section | ({"api_key": f"${{{SAVED_KEY}}}"} if settings.api_key else {})


def _test(home: Path, settings: ModelSettings) -> None:
    from nodes.model.detection.tool_calling import ToolCallingChoice
    from provider.probe import check_key

    say(msg("Testing {model}…", model=settings.model), "dim", aside=True)
    check_key(settings)
    (choice := ToolCallingChoice(home, settings)).check()
    if choice.is_constrained:
        outcome = msg("{model} answered. It will call tools through constrained replies.", model=settings.model)
    else:
        outcome = msg("{model} answered and called a tool.", model=settings.model)
    say(outcome, "green", aside=True)
    if advice := window_advice(settings):
        say(advice, "yellow", aside=True)


def _model_names(settings: ModelSettings) -> list[str]:
    from provider.probe import list_models

    try:
        return list_models(settings)
    except ProviderError as error:
        if getattr(error, "status", None) in (403, 404, 405):  # Not every endpoint or key lists its models.
            return []
        raise


def _section(preset: Preset, base_url: str, model: str, saved: Json) -> Json:
    """The new `endpoint` section, without its key. The user's other settings stay, and are tested with it."""
    provider = preset.provider
    if not provider and f"{base_url.strip()}/".startswith(f"{ANTHROPIC_URL}/"):
        provider = ANTHROPIC
    address = _settings({"model": model, "provider": provider, "base_url": base_url}, "").model_dump(include=_ADDRESS)
    replaced = {*_ADDRESS, "api_key", *(["extra_body"] if saved.get("provider") != address["provider"] else [])}
    kept = {key: value for key, value in saved.items() if key not in replaced}
    if not address["provider"] and split_model(model, may_have_tags(address))[0]:
        address["provider"] = "openai"  # A gateway's name for a model, which would be read as naming a provider.
    return kept | {key: value for key, value in address.items() if value}


def _settings(section: Json, key: str) -> ModelSettings:
    try:
        return ModelSettings.model_validate(section | {"api_key": protect(key.strip())})
    except ValidationError as error:
        raise UsageError(explain(error)) from None
