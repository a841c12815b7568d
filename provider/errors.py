"""Failures of a model call. None of them holds the key."""

from state.errors import DeskhandError
from state.model import Usage


class ProviderError(DeskhandError):
    """No usable reply came. `usage` is what was spent all the same."""

    usage = Usage()


class EndpointError(ProviderError):
    """The endpoint refused the request or could not be reached."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ToolsRefused(EndpointError):
    """The endpoint takes no native tool calls, or its model makes none."""


class ContextOverflow(ProviderError):
    """The prompt does not fit. `window` is the size in tokens, where the endpoint revealed it."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window


class DeadlineReached(ProviderError):
    """The caller's time ran out before the reply was whole."""


class UnusableReply(ProviderError):
    """The model did not give the JSON that was asked for, even when told what was wrong."""
