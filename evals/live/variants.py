"""What `eval compare` can run on one side: a model, a desk's instructions, or a whole config."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evals.harness.case import Case
from evals.harness.case_files import merged
from evals.live.models import LiveModels
from state.config.settings import Settings, read_config
from state.errors import UsageError
from state.i18n import msg

CURRENT = "current"


@dataclass(frozen=True)
class Variant:
    """The cases and models with which one side is run."""

    cases: Sequence[Case]
    models: LiveModels


def variant_of(written: str, cases: Sequence[Case], models: LiveModels) -> Variant:
    """Whatever it changes, the simulated customer stays the same."""
    path, models = Path(written).expanduser(), replace(models, customer_settings=models.settings)
    if path.suffix.lower() in (".md", ".txt"):
        return Variant([_with_instructions(case, _text_of(path)) for case in cases], models)
    if path.suffix.lower() in (".yaml", ".yml"):
        settings = _settings_at(path, models.settings)
        # A case that is tied to a config of its own would otherwise ignore this one's desk.
        tied = [
            case.model_copy(update={"config": None}) if case.desk in settings.config.desks else case for case in cases
        ]
        return Variant(tied, replace(models, settings=settings))
    return Variant(cases, models if written == CURRENT else replace(models, agent_name=written))


def _with_instructions(case: Case, text: str) -> Case:
    return case.model_copy(update={"settings": merged(case.settings, {"desks": {case.desk: {"instructions": text}}})})


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise UsageError(msg("Cannot read the instructions in {path}: {error}.", path=path, error=error)) from error


def _settings_at(path: Path, own: Settings) -> Settings:
    if not path.is_file():
        raise UsageError(msg("There is no config file {path}.", path=path))
    config = read_config(path.resolve())
    for key, variable in (("model", "DESKHAND_MODEL"), ("base_url", "OPENAI_BASE_URL")):
        if (written := getattr(config.endpoint, key)) and os.environ.get(variable, "") not in ("", written):
            raise UsageError(
                msg(
                    "{variable} would override endpoint.{key} in {path}. Unset it for this comparison.",
                    variable=variable,
                    key=key,
                    path=path,
                )
            )
    if not config.endpoint.model_fields_set:
        config = config.model_copy(update={"endpoint": own.config.endpoint})
    return Settings(own.home, path.resolve(), config)
