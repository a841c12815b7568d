"""The statuses of actions and runs, as words in a message."""

from state.i18n import Localizable, msg

_NAMES = {
    name: name
    for name in (
        *(msg("denied"), msg("previewed"), msg("waiting"), msg("approved"), msg("rejected"), msg("superseded")),
        *(msg("expired"), msg("withdrawn"), msg("cancelled"), msg("started"), msg("delegated"), msg("done")),
        *(msg("failed"), msg("unknown"), msg("undone"), msg("running"), msg("interrupted"), msg("stopped")),
    )
}


def status_name(status: str) -> str:
    """In English it is the status itself."""
    return _NAMES.get(status, status)


def status_sentence(status: str) -> str:
    """Such as "Rejected."."""
    name = status_name(status)
    return msg("{status}.", status=Localizable(name.capitalize(), name.code) if isinstance(name, Localizable) else name)
