"""HTTP to one endpoint, with back-off. No exception of the client library leaves here: they hold the key."""

import json
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from provider.errors import DeadlineReached, EndpointError, ProviderError
from provider.failures import TransientError, complaint_in, explain
from provider.messages import Json, compact_json
from provider.replies.response import assemble
from state.config.secrets import redact
from state.model import ModelSettings

T = TypeVar("T")
_LONGEST_WAIT = 120
_INTERRUPTED = ("insufficient_system_resource", "abort", "error")
_BAD_SCHEMA = re.compile(r"json schema|grammar|required for format", re.IGNORECASE)  # Ollama and llama.cpp answer 500.


class RequestRefused(EndpointError):
    """The endpoint refused the request's shape, and `complaint` may say how to change it."""

    complaint = ""


@lru_cache(maxsize=32)
def _client(base_url: str, key: SecretStr | None) -> openai.OpenAI:
    """ChatOpenAI's pooled client. Its parser is not used: it drops reasoning and completes cut-off calls."""
    model = ChatOpenAI(
        base_url=base_url,
        api_key=key or SecretStr("unused"),  # Or it takes one from the environment, maybe meant for another endpoint.
        max_retries=0,
        async_client=object(),  # Or it builds one that is never called, and loads the CA certificates again for it.
    )
    client: openai.OpenAI = model.root_client
    return client


class Endpoint:
    """One call's use of an endpoint. `deadline` is on the time.monotonic() clock."""

    def __init__(self, settings: ModelSettings, deadline: float | None = None) -> None:
        self._settings, self._deadline = settings, deadline
        self._client = _client(settings.base_url, settings.api_key)

    def with_retries(self, attempt: Callable[[], T]) -> T:
        retrying = Retrying(retry=retry_if_exception_type(TransientError), wait=self._pause)
        try:
            return retrying(attempt)
        except ProviderError as error:
            error.__context__ = None
            raise

    def models(self) -> list[str]:
        with self._translated():
            listing: Any = self._client.get("/models", cast_to=object, options={"timeout": self._time_left()})
            return [model["id"] for model in listing["data"] or []]

    def look_up(self, url: str, seconds: float, *, query: Json | None = None, body: Json | None = None) -> Any:
        """One try at a path, or at an address under the same origin. A redirect could take the key elsewhere."""
        options: Any = {"timeout": seconds, "follow_redirects": False, "params": query or {}}
        with self._translated():
            if body:
                return self._client.post(url, body=body, cast_to=object, options=options)
            return self._client.get(url, cast_to=object, options=options)

    def send(self, request: Json, on_content: Callable[[str, bool], None]) -> Json:
        raw = assemble(self._parts(request), on_content)
        if raw["finish_reason"] in _INTERRUPTED or not (raw["finish_reason"] or raw["usage"]):
            raise TransientError(
                f"{self._settings.base_url} stopped before the reply was whole. Check OPENAI_BASE_URL."
            )
        return raw

    def _parts(self, request: Json) -> Iterator[Json]:
        streamed = bool(request.get("stream"))
        with self._translated():
            response: Any = self._client.post(
                "/chat/completions",
                content=compact_json(request).encode(errors="replace"),
                cast_to=object,
                options={"timeout": self._time_left(), "headers": {"Content-Type": "application/json"}},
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
            raise explain(self._settings, None, part["error"], {})
        for choice in part.get("choices") or []:
            for call in (choice.get("delta") or choice.get("message") or {}).get("tool_calls") or []:
                call["function"] = dict(call.get("function") or {})
        return dict(part)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        settings, url = self._settings, self._settings.base_url
        try:
            yield
        except openai.APIStatusError as error:
            failure = explain(settings, error.status_code, error.body, error.response.headers)
            complaint = redact(complaint_in(error.body), settings.api_key)
            bad_request = type(failure) is EndpointError and error.status_code in (400, 422)
            if bad_request or (error.status_code == 500 and _BAD_SCHEMA.search(complaint)):
                failure = RequestRefused(str(failure), error.status_code)
                failure.complaint = complaint
            raise failure from None
        except openai.APITimeoutError:
            raise TransientError(
                f"{url} was silent for {settings.timeout:g} s. Raise timeout for a slow model."
            ) from None
        except openai.APIConnectionError as error:
            cause = redact(str(error.__cause__), settings.api_key).rstrip(".")
            raise TransientError(
                f"Cannot reach {url}: {cause}. Check OPENAI_BASE_URL and that the server runs."
            ) from None
        except openai.APIError as error:
            raise explain(settings, None, error.body, {}) from None
        except (json.JSONDecodeError, UnicodeDecodeError, AttributeError, KeyError, TypeError):
            advice = "Check OPENAI_BASE_URL; it usually ends in /v1."
            raise EndpointError(f"{url} did not answer in the OpenAI format. {advice}") from None

    def _time_left(self, after: float = 0) -> float:
        if self._deadline is None:
            return self._settings.timeout
        left = self._deadline - time.monotonic() - after
        if left <= 0:
            raise DeadlineReached(f"Time ran out while waiting for {self._settings.base_url}.") from None
        return min(left, self._settings.timeout)

    def _pause(self, state: RetryCallState) -> float:
        """Seconds before the next try. Raises where there is to be none."""
        failure = state.outcome.exception() if state.outcome else None
        assert isinstance(failure, TransientError)
        tries = state.attempt_number
        self._time_left()
        if failure.wait > _LONGEST_WAIT:
            raise EndpointError(f"{failure} It asks for a wait of {failure.wait:.0f} s.", failure.status)
        if tries > self._settings.max_retries:
            raise EndpointError(f"{failure} Tried {tries} times." if tries > 1 else str(failure), failure.status)
        backoff = self._settings.retry_wait * 2 ** (tries - 1) * random.uniform(1, 1.25)
        pause = max(failure.wait, min(backoff, _LONGEST_WAIT))
        self._time_left(after=pause)
        return pause
