"""An endpoint that a LangChain chat model calls. None of its exceptions leaves here: they may hold the key."""

from collections.abc import Iterator
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage
from langsmith import tracing_context

from provider.errors import ContextOverflow, ProviderError, ToolsRefused
from provider.integrations.calls import stream_reply, takes_call_options
from provider.integrations.replies import last_part
from provider.messages import Json
from provider.transport.endpoint import Endpoint
from provider.transport.failures import TOO_LONG, TransientError
from state.i18n import join, msg


class LangChainEndpoint(Endpoint):
    """Takes and gives what a Chat Completions endpoint does, so that retries and the checks of a reply are shared."""

    def _parts(self, request: Json) -> Iterator[Json]:
        pieces: list[AIMessage] = []
        for piece in self._pieces(request):
            pieces.append(piece)
            if text := piece.text:
                yield {"choices": [{"delta": {"content": text}}]}
        if pieces:
            yield last_part(pieces)

    def _pieces(self, request: Json) -> Iterator[AIMessage]:
        """The model runs on a thread, since not every class can time out. It sees none of the graph's callbacks."""
        arrived: SimpleQueue[Any] = SimpleQueue()
        abandoned = Event()
        stream: Any = stream_reply(self._settings, request, self._timeout())

        def read() -> None:
            try:
                with tracing_context(enabled=False), closing(stream):  # Callbacks reports the call, once.
                    for piece in stream:
                        if abandoned.is_set():
                            break
                        arrived.put(piece)
                arrived.put(None)
            except BaseException as error:
                arrived.put(error)

        Thread(target=read, daemon=True).start()
        try:
            while (piece := self._next(arrived)) is not None:
                if isinstance(piece, BaseException):
                    raise self._failure(piece) from None
                yield piece
        finally:
            abandoned.set()

    def _next(self, arrived: "SimpleQueue[Any]") -> Any:
        """A class that times out by itself also hears the pings that come while a model thinks."""
        while True:
            with suppress(Empty):
                return arrived.get(timeout=self._time_left())
            if not takes_call_options(self._settings):
                raise self._silence()

    def _failure(self, error: BaseException) -> ProviderError:
        settings = self._settings
        if isinstance(error, ProviderError):
            return error
        if isinstance(error, NotImplementedError):
            return ToolsRefused(
                msg("The provider {provider} cannot call tools. Set tool_calling: auto.", provider=settings.provider)
            )
        # Each SDK has its own classes, and one of two HTTP libraries beneath it.
        kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
        if "Timeout" in kinds:
            return self._silence(error)
        if "ConnectionError" in kinds or "TransportError" in kinds:
            return self._unreachable(error.__cause__ or error)
        if "IncompleteStreamError" in kinds:
            return self._interrupted()
        response = getattr(error, "response", None)
        codes = (
            getattr(error, "status_code", None),
            getattr(response, "status_code", None),
            getattr(error, "code", None),
        )
        status = next((code for code in codes if isinstance(code, int) and code >= 400), None)
        body = getattr(error, "body", None)
        failure = self._refusal(status, body or str(error), getattr(response, "headers", None) or {})
        if isinstance(error, ContextOverflowError) and not isinstance(failure, ContextOverflow):
            return ContextOverflow(join(" ", [TOO_LONG, str(failure)]))
        passing = body or getattr(error, "is_retryable", False) or "rate_limit" in str(error)
        if isinstance(failure, TransientError) and not (status or passing):
            return self._refused(failure, str(error))  # The class checked the request, and did not send it.
        return failure
