"""Finds the tries of an unfinished live eval that still stand."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from evals.harness.case import Case
from evals.harness.sandbox import config_of
from evals.scoring.baseline import check_writable, read_baseline
from evals.scoring.scores import Trial
from state.config.desks import Desk, ModelOptions
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import msg


def digest_of(case: Case, settings: Settings) -> str | None:
    """Without the endpoint's keys, which may be mended after an outage, and paths, which change with a move."""
    try:
        desks = config_of(case, settings).desks
    except UsageError:  # Its trials report that.
        return None
    own = desks.get(case.desk, Desk())
    parts = [
        desk.model_dump(mode="json", exclude={"sources", *ModelOptions.model_fields}, exclude_defaults=True)
        for desk in (own, *(desks[name] for name in own.team if name in desks))
    ]
    parts.append(case.model_dump(exclude={"about", "origin", "config", "fixture"}, exclude_defaults=True))
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:12]


def saved_trials(
    path: Path, digests: dict[str, str | None], agents: Sequence[str], customers: Sequence[str]
) -> dict[str, list[Trial]]:
    """By case. `digests` has every case that was chosen. A try that the simulated customer spoilt is not repeated."""
    check_writable(path)
    if not path.exists():
        return {}
    saved = read_baseline(path, live=True)
    if not (set(saved.models) <= set(agents) and set(saved.customer_models) <= set(customers)):
        raise UsageError(
            msg(
                "{path} is of other models: {models}. Name a new file.",
                path=path,
                models=", ".join(saved.models + saved.customer_models),
            )
        )
    trials = {}
    for case in saved.cases:
        if case.name not in digests:
            raise UsageError(
                msg(
                    "{path} also holds {name}, which would be lost. Choose it too, or name a new file.",
                    path=path,
                    name=case.name,
                )
            )
        if case.digest in (None, digests[case.name]):
            trials[case.name] = [each for each in case.trials if not each.error or each.error.source == "customer"]
        elif case.judged:
            raise UsageError(
                msg(
                    "{name} or its desk have changed since {path} was saved. Name a new file.",
                    name=case.name,
                    path=path,
                )
            )
    return trials
