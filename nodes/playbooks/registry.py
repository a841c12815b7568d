"""Loads the registered playbook that a job names, or whose survey tool a model has called."""

from collections.abc import Collection
from pkgutil import resolve_name

from pydantic import ValidationError

from ledger.ledger import Ledger
from nodes.playbooks.playbook import Playbook
from state.errors import UsageError
from state.i18n import msg
from state.playbooks import playbook_spec, survey_tools
from state.runs import Job, Run
from state.text.validation_errors import explain


def playbook_class(name: str) -> type[Playbook]:
    found: type[Playbook] = resolve_name(playbook_spec(name).code)
    return found


def playbook_of(ledger: Ledger, run: Run) -> Playbook:
    """For a run with a job."""
    assert run.job
    return playbook_class(run.job.name)(ledger, run)


def playbooks_started_by(ledger: Ledger, run: Run, called: Collection[str]) -> list[Playbook]:
    """Those whose survey tool is among the tools called."""
    return [playbook_class(name)(ledger, run) for tool, name in survey_tools().items() if tool in called]


def checked_job(given: object) -> Job:
    """From a playbook's name, a mapping or a Job. Its options are checked, and their defaults filled in."""
    known = list(Job.model_fields)
    try:
        job = Job.model_validate(given if isinstance(given, dict | Job) else {"name": given})
        model = playbook_class(job.name).options
        known += model.model_fields
        return job.model_copy(update=model.model_validate(job.model_extra).model_dump(mode="json"))
    except ValidationError as error:
        raise UsageError(msg("The job is wrong: {problems}", problems=explain(error, known))) from error
