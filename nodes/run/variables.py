"""A run's context: values for the variables that a desk declares. They reach its instructions and nothing else."""

import json
from collections.abc import Mapping

from ledger.ledger import Ledger
from ledger.tables.contents import Content
from state.config.secrets import redact
from state.config.settings import Settings
from state.errors import UsageError
from state.i18n import msg
from state.runs import Run
from state.text.validation_errors import suggest
from tools.contract import Context

LONGEST_VALUE = 500


def declared_variables(settings: Settings) -> set[str]:
    """Those of every desk, since a run may be passed on to another."""
    return {name for desk in settings.config.desks.values() for name in desk.context}


def checked_variables(settings: Settings, given: Mapping[str, object]) -> dict[str, str]:
    """Each value on one line, so that it cannot pass for further instructions. Null means the default."""
    values, declared = {}, declared_variables(settings)
    for name, value in given.items():
        if name not in declared:
            raise UsageError(
                msg(
                    "No desk declares the variable {name} under `context`.{suggestion}",
                    name=name,
                    suggestion=suggest(name, declared),
                )
            )
        if not isinstance(value, str | int | float | None):
            raise UsageError(msg("The variable {name} must be text, a number, true or false.", name=name))
        text = " ".join(value.split()) if isinstance(value, str) else json.dumps(value)
        if len(text) > LONGEST_VALUE:
            raise UsageError(
                msg(
                    "The variable {name} has {count:,} characters, and the limit is {limit}.",
                    name=name,
                    count=len(text),
                    limit=LONGEST_VALUE,
                )
            )
        if value is not None:
            values[name] = redact(text)
    return values


def _reference(run: str) -> str:
    return f"{run}/context"


def store_variables(ledger: Ledger, run: Run, values: Mapping[str, str]) -> None:
    if values:
        text = json.dumps(values, ensure_ascii=False)
        ledger.contents.add_all([Content(_reference(run.id), run.user, "system", run.id, text)])


def instructions_of(context: Context) -> str:
    """The desk's, with the values that came with the user's message."""
    run, desk = context.run, context.settings.desk(context.run.desk)
    stored = context.ledger.contents.texts([_reference(run.top_run or run.id)]) if desk.context else {}
    return desk.instructions_with(json.loads(next(iter(stored.values()), "{}")))
