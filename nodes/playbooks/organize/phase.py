"""The phases of an organise run, and which one it is in."""

from enum import Enum, auto

from nodes.playbooks.organize.worklist import Worklist
from state.actions import OPEN, ActionStatus


class Phase(Enum):
    """In the order that a run goes through them. Nothing moves before FILE."""

    SURVEY = auto()  # The inbox has not been looked at.
    ASK_CONSENT = auto()  # A model could help, and the user has not said whether notes may go to it.
    AWAIT_CONSENT = auto()
    SURVEY_AGAIN = auto()  # That question is closed, and the inbox has not been looked at since.
    ASK_CONFIRMATION = auto()  # The job wants its plan shown first.
    UNCONFIRMED = auto()  # The plan waits for its yes, or was turned down.
    FILE = auto()


def phase_of(work: Worklist, dry_run: bool, confirm: bool) -> Phase:
    if not work.surveys:
        return Phase.SURVEY
    if work.offer and not dry_run:
        if work.consent is None:
            return Phase.ASK_CONSENT
        if work.survey_after_consent is None:
            return Phase.AWAIT_CONSENT if work.consent.status in OPEN else Phase.SURVEY_AGAIN
    if work.confirmation:
        return Phase.FILE if work.confirmation.status == ActionStatus.DONE else Phase.UNCONFIRMED
    return Phase.ASK_CONFIRMATION if confirm and not dry_run and work.unplanned() else Phase.FILE
