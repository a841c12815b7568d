"""Consent to send a library's notes to a model's host. The answer is kept in the ledger."""

from urllib.parse import urlsplit

from ledger.ledger import Ledger
from state.config.settings import fingerprint
from state.i18n import msg
from state.model import ModelSettings
from state.runs import Event, Run
from tools.contract import Context

CONSENT = "consent"


def host_of(model: ModelSettings) -> str:
    return urlsplit(model.base_url).netloc.lower() or model.address


def may_send(context: Context, host: str) -> bool | None:
    """The job's own word, then the config's, then the last answer. None if there is none of these."""
    run, ledger = context.run, context.ledger
    flag, configured = run.job.use_model if run.job else None, context.settings.config.notes.use_model
    if flag is not None and (configured is None or not flag or ledger.people.named(run.user).is_owner):
        record_consent(ledger, run, host, flag)
        return flag
    if configured is not None:
        return configured
    answers = _answers(ledger, run, host)
    return answers[-1].data["agreed"] if answers else None


def record_consent(ledger: Ledger, run: Run, host: str, agreed: bool) -> None:
    """A run answers once, so that waking an old one does not overrule a later answer."""
    with ledger.transaction():
        if all(answer.run != run.id for answer in _answers(ledger, run, host)):
            data = {"library": fingerprint(str(run.library)), "agreed": agreed}
            text = msg("Notes of {library} may be sent to {host}.", library=run.library, host=host)
            if not agreed:
                text = msg("Notes of {library} may not be sent to {host}.", library=run.library, host=host)
            ledger.events.add(Event(kind=CONSENT, name=host, run=run.id, user=run.user, data=data, text=text))


def _answers(ledger: Ledger, run: Run, host: str) -> list[Event]:
    library = fingerprint(str(run.library))
    return [each for each in ledger.events.named(CONSENT, host, run.user) if each.data["library"] == library]
