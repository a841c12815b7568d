"""Read an endpoint's failure: wait and try again, shorten the prompt, or tell the user what to change."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from provider.errors import ContextOverflow, EndpointError, ProviderError, ToolsRefused
from provider.transport.retry_after import retry_after
from state.config.secrets import redact
from state.i18n import join, msg
from state.model import ModelSettings

_OVERFLOW = re.compile(
    r"context_length_exceeded|maximum (context|model) length|exceeds? the (\w+ )?context (size|window|length)"
    r"|exceed_context_size|context size has been exceeded|input token count.*exceeds|range of input length"
    r"|input tokens exceed|prompt (is )?too long|model's context length|no user query found|exceed context limit"
    r"|context length of only|greater than the context length"
)
_WINDOW = re.compile(
    r"(?:maximum context length is|context length is only|maximum model length of|context size|tokens allowed"
    r"|input length should be \[1,|configured limit of|n_ctx'?:|tokens >|context length of only) \(?(\d+)"
)
_BAD_KEY = re.compile(r"(valid|incorrect|missing) api.key|api.key (not valid|expired)|missing.* authorization header")
_NO_MODEL = re.compile(
    r"model_not_found|model.{0,100}(not found|not exist)|(unknown|invalid) model|deploymentnotfound|'model: "
)
_NO_TOOLS = re.compile(
    r"not support (tools|function)|no endpoints found that support tool|enable-auto-tool-choice|--jinja"
)
TOO_LONG = msg("The prompt is too long.")
DESK_SETTINGS = msg("the desk's model settings")
OLLAMA_ADVICE = msg("With Ollama, raise OLLAMA_CONTEXT_LENGTH on the server.")
_NO_CREDIT = re.compile(r"credit balance is too low|arrearage|freetieronly|free allocated quota")
# DashScope gives its limit on tokens a minute the code, and at times the words, of OpenAI's empty account.
_LIMIT_A_MINUTE = re.compile(r"#token-limit|allocated quota exceeded|throttling\.allocationquota")
_SECONDS_FOR_A_LIMIT = 20  # The default retries then outlast the minute.
_LONGEST_QUOTE = 400


class TransientError(EndpointError):
    """A failure that is worth another try, after `wait` seconds if the endpoint named a time."""

    def __init__(self, message: str, status: int | None = None, wait: float = 0) -> None:
        super().__init__(message, status)
        self.wait = wait


def complaint_in(body: object) -> str:
    """The message of an error body. Gemini wraps it in a list, and Ollama may give a bare string.

    OpenRouter's own says only that the provider failed. The provider's is in `metadata.raw`.
    """
    if isinstance(body, dict) and isinstance(body.get("metadata"), dict) and (raw := body["metadata"].get("raw")):
        with suppress(ValueError, TypeError):
            raw = json.loads(raw)
        return complaint_in(raw)
    if isinstance(body, list) and body:
        return complaint_in(body[0])
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        return complaint_in(inner)
    return str(body)


def explain(settings: ModelSettings, status: int | None, body: object, headers: Mapping[str, str]) -> ProviderError:
    """With no `status`, the error came inside a response that began well."""
    if status is None and isinstance(body, dict) and isinstance(body.get("code"), int):
        status = body["code"]
    url, text, key = settings.address, str(body).lower(), settings.variable("API_KEY")
    quote = "".join(filter(str.isprintable, " ".join(redact(complaint_in(body), settings.api_key).split())))[
        :_LONGEST_QUOTE
    ]
    said = msg(
        "{url} answered {status}: {quote}.", url=url, status=status or msg("with an error"), quote=quote.rstrip(".")
    )
    if status == 401 or _BAD_KEY.search(text):  # Not quoted: providers echo a part of the key.
        fault = msg("{url} refused the key.", url=url) if settings.api_key else msg("{url} needs a key.", url=url)
        return EndpointError(
            join(" ", [fault, msg("Set {variable} to a key for this endpoint.", variable=key)]), status
        )
    if status == 413 or (status != 429 and _OVERFLOW.search(text)):
        window = _WINDOW.search(text)
        advice = OLLAMA_ADVICE if "no user query" in text else msg("Set context_window to the model's window.")
        return ContextOverflow(join(" ", [TOO_LONG, said, advice]), int(window[1]) if window else None)
    if _NO_TOOLS.search(text):
        advice = msg("Turn on the server's tool calling, or set tool_calling: auto.")
        return ToolsRefused(join(" ", [said, advice]), status)
    if status in (429, None) and _is_limit_a_minute(settings, text):
        return TransientError(said, status, _asked_wait(headers, text) or _SECONDS_FOR_A_LIMIT)
    no_quota = status in (429, None) and "insufficient_quota" in text and not _asked_wait(headers, text)
    if status == 402 or no_quota or _NO_CREDIT.search(text):
        advice = msg("Check the balance and quota of the account behind {variable}.", variable=key)
        return EndpointError(join(" ", [said, advice]), status)
    if status is None or status in (408, 409, 429) or status >= 500:
        return TransientError(said, status, _asked_wait(headers, text))
    return EndpointError(join(" ", [said, _what_to_check(settings, status, text)]), status)


def _what_to_check(settings: ModelSettings, status: int, text: str) -> str:
    model, url = repr(settings.model), settings.variable("BASE_URL")
    if _NO_MODEL.search(text):
        return msg("Set {variable} to one of its models; it is now {model}.", variable="DESKHAND_MODEL", model=model)
    if status == 403:
        return msg("Check that {variable} may use {model}.", variable=settings.variable("API_KEY"), model=model)
    if status not in (404, 405):
        return msg("Check {settings}.", settings=DESK_SETTINGS)
    if settings.provider:
        return msg("Check {variable}.", variable=url)
    if settings.api_version:
        return msg("Check {variable} and api_version.", variable=url)
    return msg("Check {variable}; it usually ends in /v1.", variable=url)


def _is_limit_a_minute(settings: ModelSettings, text: str) -> bool:
    on_dashscope = settings.host.endswith(".aliyuncs.com") and "insufficient_quota" in text
    return bool(on_dashscope or _LIMIT_A_MINUTE.search(text)) and not _NO_CREDIT.search(text)


def _asked_wait(headers: Mapping[str, str], text: str) -> float:
    if (seconds := retry_after(headers)) is not None:
        return seconds
    in_body = re.search(r"retry in (\d+(?:\.\d+)?)s", text)  # Gemini sends no header.
    return float(in_body[1]) if in_body else 0
