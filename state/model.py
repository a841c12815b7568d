"""A model's settings, and the tokens that its calls used."""

import ipaddress
import re
from functools import lru_cache
from typing import Any, Literal, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationInfo, field_validator, model_validator

from state.i18n import msg

OPENAI_URL = "https://api.openai.com/v1"
OLLAMA_URL = "http://localhost:11434/v1"
ANTHROPIC, ANTHROPIC_URL = "anthropic", "https://api.anthropic.com"
_AZURE_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_LOCAL_CLASSES = re.compile(r"ollama|huggingface|llamacpp", re.IGNORECASE)
_LOCAL_HOSTS = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".ts.net")
ToolCalling = Literal["auto", "native", "constrained", "text"]
_SET_BY_DESKHAND = {"model", "messages", "tools", "stream"}


def variable_name(provider: str | None, suffix: str) -> str:
    """Such as OPENAI_API_KEY or ANTHROPIC_BASE_URL. A class named by its path has none, so it gets the setting's."""
    return suffix.lower() if provider and ":" in provider else f"{(provider or 'openai').upper()}_{suffix}"


class ModelSettings(BaseModel):
    """One model on one endpoint. A value of None is left out of the request."""

    # Inputs stay out of validation errors because one of them is the key.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False)

    model: str = Field(min_length=1)
    provider: str | None = Field(
        default=None,
        pattern=r"^(\w+|\w+(\.\w+)*:\w+)$",
        description="LangChain's name for a provider, or `module:Class`. With none, the endpoint has OpenAI's API.",
    )
    base_url: str = Field(default="", validate_default=True, description="Empty where the provider's class knows it.")
    api_version: str | None = Field(default=None, pattern=r"^[\w.-]+$", description="Azure's.")
    use_responses_api: bool | None = None
    api_key: SecretStr | None = None
    temperature: float | None = Field(default=0.2, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, gt=0)
    stop: tuple[str, ...] = ()
    extra_body: dict[str, Any] = Field(default_factory=dict)
    parallel_tool_calls: bool | None = None
    context_window: int = Field(default=32_768, gt=0)
    tool_calling: ToolCalling = "auto"
    timeout: float | None = Field(
        default=None, gt=0, description="Seconds of silence after which a request is given up."
    )
    max_retries: int = Field(default=4, ge=0)
    retry_wait: float = Field(default=1, ge=0, description="Seconds before the first retry; it doubles each time.")
    send_reasoning: Literal["auto", "always", "never"] = Field(
        default="auto", description="`auto` returns what came, and turns to `always` or `never` if the endpoint asks."
    )

    @property
    def address(self) -> str:
        """What a message calls the endpoint."""
        return self.base_url or str(self.provider)

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def identity(self) -> str:
        """The same for all settings that reach the same model in the same way."""
        return f"{self.provider or 'openai'} {self.base_url} {self.model}"

    @property
    def is_local(self) -> bool:
        """On this machine or its private network, judging by the address alone."""
        return _is_local(self.host) if self.base_url else bool(_LOCAL_CLASSES.search(self.address))

    @property
    def longest_silence(self) -> float:
        """A CPU reads a long prompt for many minutes, and the Responses API is silent while a model reasons."""
        return self.timeout or (1800 if self.is_local else 600 if self.use_responses_api else 120)

    def variable(self, suffix: str) -> str:
        return variable_name(self.provider, suffix)

    @model_validator(mode="before")
    @classmethod
    def _read_pasted_address(cls, values: Any) -> Any:
        """Azure's portal gives a whole address, with the API's path and version."""
        if not (isinstance(values, dict) and isinstance(values.get("base_url"), str)):
            return values
        url, _, query = values["base_url"].strip().partition("?")
        found: dict[str, Any] = {}
        if [name for name, _ in parse_qsl(query)] == ["api-version"]:
            found = {"base_url": url, "api_version": values.get("api_version") or parse_qsl(query)[0][1]}
        if url.rstrip("/").endswith("/responses") and values.get("use_responses_api") is None:
            found["use_responses_api"] = True
        values = values | found
        bare = re.fullmatch(r"(https?://([^/]+))(/openai)?/?", values["base_url"].strip())
        if bare and not values.get("provider") and (values.get("api_version") or bare[2].endswith(_AZURE_HOSTS)):
            values["base_url"] = f"{bare[1]}/openai" + ("" if values.get("api_version") else "/v1")
        return values

    @model_validator(mode="before")
    @classmethod
    def _ollama_is_built_in(cls, values: Any) -> Any:
        """Through LangChain's class, its window would be unknown and a truncated prompt would go unnoticed."""
        if not (isinstance(values, dict) and values.get("provider") == "ollama"):
            return values
        root = str(values.get("base_url") or OLLAMA_URL).strip().rstrip("/").removesuffix("/v1")
        return values | {"provider": None, "base_url": f"{root}/v1"}

    @field_validator("provider")
    @classmethod
    def _openai_is_built_in(cls, provider: str | None) -> str | None:
        return None if provider == "openai" else provider

    @field_validator("base_url")
    @classmethod
    def _api_root(cls, url: str, known: ValidationInfo) -> str:
        provider = known.data.get("provider")
        if not url:
            return {None: OPENAI_URL, ANTHROPIC: ANTHROPIC_URL}.get(provider, "")
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(msg("must be an http:// or https:// address, such as http://localhost:11434/v1"))
        if parts.username is not None or parts.query or parts.fragment:
            raise ValueError(
                msg(
                    "must hold no login or query; put the key in {variable}",
                    variable=variable_name(provider, "API_KEY"),
                )
            )
        root = parts.geturl().rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        return root.removesuffix("/messages").removesuffix("/v1") if provider == ANTHROPIC else root

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError(msg("holds a character that no key has; copy the key again"))
        return SecretStr(text) if text else None

    @field_validator("stop", mode="before")
    @classmethod
    def _one_or_many(cls, stop: object) -> object:
        return (stop,) if isinstance(stop, str) else stop or ()

    @field_validator("extra_body")
    @classmethod
    def _only_extras(cls, body: dict[str, Any]) -> dict[str, Any]:
        if taken := sorted(_SET_BY_DESKHAND & body.keys()):
            raise ValueError(msg("cannot set {keys}; remove it", keys=", ".join(taken)))
        return body


@lru_cache(maxsize=32)
def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_HOSTS)


class Usage(BaseModel):
    """Tokens and calls. `cached_tokens` is the part of `input_tokens` that the endpoint read from its cache."""

    model_config = ConfigDict(frozen=True)

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    calls: int = 0

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: value + getattr(other, name) for name, value in self})
