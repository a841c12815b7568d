"""Chooses a desk's model. The desk wins over the environment, and that over the config's `endpoint` section."""

import os
from typing import Any

from pydantic import ValidationError

from state.config.desks import Desk, ModelOptions
from state.config.secrets import expand, protect
from state.errors import UsageError
from state.model import ModelSettings
from state.text.validation_errors import explain

NO_MODEL = (
    "An open goal needs a model. Run `deskhand init` to choose one, or set DESKHAND_MODEL, OPENAI_BASE_URL and "
    "OPENAI_API_KEY. Organising an inbox needs none: deskhand organize"
)
_VARIABLES = {"model": "DESKHAND_MODEL", "base_url": "OPENAI_BASE_URL", "api_key": "OPENAI_API_KEY"}


def resolve_model(shared: ModelOptions, desk: Desk, where: str) -> ModelSettings | None:
    environment = {key: os.environ[name] for key, name in _VARIABLES.items() if os.environ.get(name)}
    layers = [_written(shared), environment, _written(desk)]
    values = {key: value for layer in layers for key, value in layer.items()}
    if not values.get("model"):
        return None
    # A key goes only to the endpoint that it was set beside, never to one that another layer names.
    if named := [layer for layer in layers if "base_url" in layer]:
        beside = [layer for layer in layers if layer.get("base_url") == named[-1]["base_url"]]
        if "base_url" not in layers[-1]:
            beside.append(layers[-1])
        values["api_key"] = next((layer["api_key"] for layer in reversed(beside) if "api_key" in layer), None)
    for key in _VARIABLES:
        if values.get(key):
            values[key] = expand(values[key], f"{where}: {key}", secret=False)
    protect((values.get("api_key") or "").strip())
    try:
        return ModelSettings.model_validate(values)
    except ValidationError as error:
        raise UsageError(f"The model's settings, in {where} or the environment: {explain(error)}") from None


def _written(options: ModelOptions) -> dict[str, Any]:
    return {key: getattr(options, key) for key in options.model_fields_set if key in ModelOptions.model_fields}
