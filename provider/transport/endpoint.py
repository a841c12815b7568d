"""HTTP to one endpoint, with back-off. No exception of the client library leaves here: they hold the key."""

import json
import random
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx2
import openai
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from provider.errors import DeadlineReached, EndpointError, ProviderError
from provider.messages import Json, compact_json
from provider.replies.response import assemble
from provider.transport.clients import NO_KEY, model_client, root_client
from provider.transport.failures import TransientError, complaint_in, explain
from state.config.secrets import redact
from state.i18n import join, msg, unless_changed
from state.model import ANTHROPIC, ModelSettings

T = TypeVar("T")
_LONGEST_WAIT = 120
_SECONDS_TO_CONNECT = 15
_JSON = {"Content-Type": "application/json"}
_INTERRUPTED = ("insufficient_system_resource", "abort", "error")
_BAD_SCHEMA = re.compile(r"json schema|grammar|required for format", re.IGNORECASE)  # Ollama and llama.cpp answer 500.
_NO_PICTURES = re.compile(r"image input|mmproj|multimodal|(load|process|decode) image|content\[\]\.type", re.IGNORECASE)


class RequestRefused(EndpointError):
    """The endpoint refused the request's shape, and `complaint` may say how to change it."""

    complaint = ""


def _encoded(request: Json) -> bytes:
    return compact_json(request).encode(errors="replace")


class Endpoint:
    """One call's use of an endpoint. `deadline` is on the time.monotonic() clock."""

    def __init__(self, settings: ModelSettings, deadline: float | None = None) -> None:
        self._settings, self._deadline = settings, deadline

    def with_retries(self, attempt: Callable[[], T]) -> T:
        retrying = Retrying(retry=retry_if_exception_type(TransientError), wait=self._pause)
        try:
            return retrying(attempt)
        except ProviderError as error:
            error.__context__ = None
            raise

    def models(self, as_anthropic: bool = False) -> list[str]:
        """Anthropic's list wants its own headers, though its Chat Completions API does not."""
        settings, path = self._settings, "/v1/models" if self._settings.provider == ANTHROPIC else "/models"
        options: Any = {"timeout": self._timeout()}
        if as_anthropic:
            key = (settings.api_key or NO_KEY).get_secret_value()
            headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
            options |= {"headers": headers, "params": {"limit": 1000}, "follow_redirects": False}
        with self._translated():
            listing: Any = root_client(settings).get(path, cast_to=object, options=options)
            return [model["id"] for model in listing["data"] or []]

    def look_up(self, url: str, seconds: float, *, query: Json | None = None, body: Json | None = None) -> Any:
        """One try at a path, or at an address under the same origin. A redirect could take the key elsewhere."""
        options: Any = {"timeout": seconds, "follow_redirects": False, "params": query or {}}
        client = root_client(self._settings)
        with self._translated():
            if body:
                options["headers"] = _JSON
                return client.post(url, content=_encoded(body), cast_to=object, options=options)
            return client.get(url, cast_to=object, options=options)

    def send(self, request: Json, on_content: Callable[[str, bool], None]) -> Json:
        raw = assemble(self._parts(request), on_content)
        if raw["finish_reason"] in _INTERRUPTED or not (raw["finish_reason"] or raw["usage"]):
            raise self._interrupted()
        return raw

    def _parts(self, request: Json) -> Iterator[Json]:
        streamed = bool(request.get("stream"))
        with self._translated():
            response: Any = model_client(self._settings).post(
                "/chat/completions",
                content=_encoded(request),
                cast_to=object,
                options={"timeout": self._timeout(), "headers": _JSON},
                stream=streamed,
                stream_cls=openai.Stream[object],
            )
            if not streamed:
                yield self._checked(response)
                return
            with response:
                for part in response:
                    self._time_left()
                    yield self._checked(part)

    def _checked(self, part: Any) -> Json:
        if part.get("error"):
            raise self._refusal(None, part["error"], {})
        for choice in part.get("choices") or []:
            for call in (choice.get("delta") or choice.get("message") or {}).get("tool_calls") or []:
                call["function"] = dict(call.get("function") or {})
        return dict(part)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        settings = self._settings
        try:
            yield
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.body, error.response.headers) from None
        except openai.APITimeoutError as error:
            raise self._silence(error) from None
        except openai.APIConnectionError as error:
            raise self._unreachable(error.__cause__) from None
        except openai.APIError as error:
            raise self._refusal(None, error.body, {}) from None
        except (json.JSONDecodeError, UnicodeDecodeError, AttributeError, KeyError, TypeError):
            advice = msg("Check {variable}; it usually ends in /v1.", variable="OPENAI_BASE_URL")
            raise EndpointError(
                msg("{address} did not answer in the OpenAI format. {advice}", address=settings.address, advice=advice)
            ) from None

    def _refusal(self, status: int | None, body: Any, headers: Mapping[str, str]) -> ProviderError:
        failure, complaint = explain(self._settings, status, body, headers), complaint_in(body)
        bad_request = type(failure) is EndpointError and failure.status in (400, 404, 422)
        bad_request |= status == 500 and bool(_BAD_SCHEMA.search(complaint) or _NO_PICTURES.search(complaint))
        if isinstance(failure, EndpointError) and bad_request:
            return self._refused(failure, complaint)
        return failure

    def _refused(self, failure: EndpointError, complaint: str) -> RequestRefused:
        refusal = RequestRefused(str(failure), failure.status)
        refusal.complaint = redact(complaint, self._settings.api_key)
        return refusal

    def _silence(self, error: BaseException | None = None) -> ProviderError:
        """A local server is not asked again: it would start the long prompt over, behind the first request."""
        settings = self._settings
        self._time_left()
        if error and isinstance(error.__cause__ or error.__context__, httpx2.ConnectTimeout):
            return self._unreachable(msg("it does not take the connection"))
        kind = EndpointError if settings.timeout is None and settings.is_local else TransientError
        return kind(
            msg(
                "{address} was silent for {seconds:g} s. Raise timeout for a slow model.",
                address=settings.address,
                seconds=self._settings.longest_silence,
            )
        )

    def _unreachable(self, cause: object) -> ProviderError:
        settings = self._settings
        said = redact(str(cause), settings.api_key)
        said = unless_changed(said, said.rstrip("."))
        advice = msg("Check {variable} and that the server runs.", variable=settings.variable("BASE_URL"))
        return TransientError(
            msg("Cannot reach {address}: {cause}. {advice}", address=settings.address, cause=said, advice=advice)
        )

    def _interrupted(self) -> ProviderError:
        advice = msg("Check {variable}.", variable=self._settings.variable("BASE_URL"))
        return TransientError(
            msg("{address} stopped before the reply was whole. {advice}", address=self._settings.address, advice=advice)
        )

    def _timeout(self) -> httpx2.Timeout:
        left = self._time_left()
        return httpx2.Timeout(left, connect=min(left, _SECONDS_TO_CONNECT))

    def _time_left(self, after: float = 0) -> float:
        if self._deadline is None:
            return self._settings.longest_silence
        left = self._deadline - time.monotonic() - after
        if left <= 0:
            raise DeadlineReached(
                msg("Time ran out while waiting for {address}.", address=self._settings.address)
            ) from None
        return min(left, self._settings.longest_silence)

    def _pause(self, state: RetryCallState) -> float:
        """Seconds before the next try. Raises where there is to be none."""
        failure = state.outcome.exception() if state.outcome else None
        assert isinstance(failure, TransientError)
        tries = state.attempt_number
        self._time_left()
        if failure.wait > _LONGEST_WAIT:
            raise EndpointError(
                str(failure) + msg(" It asks for a wait of {seconds:.0f} s.", seconds=failure.wait), failure.status
            )
        if tries > self._settings.max_retries:
            tried = msg("Tried {count} times.", count=tries) if tries > 1 else ""
            raise EndpointError(join(" ", [str(failure), tried]), failure.status)
        backoff = self._settings.retry_wait * 2 ** (tries - 1) * random.uniform(1, 1.25)
        pause = max(failure.wait, min(backoff, _LONGEST_WAIT))
        self._time_left(after=pause)
        return pause
