"""Errors that a person or a model can fix. Any other exception is a bug and keeps its traceback."""


class DeskhandError(Exception):
    """Base class of expected errors. The message says what happened, with the values, and what to do next."""


class UsageError(DeskhandError):
    """The request itself is wrong: an argument, a setting or a config file."""


class NotFoundError(UsageError):
    """The request names a record that does not exist."""


class DeskSetupError(UsageError):
    """A desk lacks its model or one of its sources. The message is for the owner, and not for a customer."""


class NotAllowedError(DeskhandError):
    """The person may not do this."""
