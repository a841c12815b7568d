"""A model's settings, and the tokens that its calls used."""

from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

OPENAI_URL = "https://api.openai.com/v1"
_SET_BY_DESKHAND = {"model", "messages", "tools", "stream"}


class ModelSettings(BaseModel):
    """One model on one OpenAI-compatible endpoint. A value of None is left out of the request."""

    # Inputs stay out of validation errors because one of them is the key.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False)

    model: str = Field(min_length=1)
    base_url: str = OPENAI_URL
    api_key: SecretStr | None = None
    temperature: float | None = Field(default=0.2, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, gt=0)
    stop: tuple[str, ...] = ()
    extra_body: dict[str, Any] = Field(default_factory=dict)
    parallel_tool_calls: bool | None = None
    context_window: int = Field(default=32_768, gt=0)
    tool_calling: Literal["native", "text"] = "native"
    timeout: float = Field(default=120, gt=0, description="Seconds of silence after which a request is given up.")
    max_retries: int = Field(default=4, ge=0)
    retry_wait: float = Field(default=1, ge=0, description="Seconds before the first retry; it doubles each time.")
    send_reasoning: Literal["auto", "always", "never"] = Field(
        default="auto", description="`auto` returns what came, and turns to `always` or `never` if the endpoint asks."
    )

    @field_validator("base_url")
    @classmethod
    def _api_root(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be an http:// or https:// address, such as http://localhost:11434/v1")
        if parts.username is not None or parts.query or parts.fragment:
            raise ValueError("must hold no login or query; put the key in OPENAI_API_KEY")
        return parts.geturl().rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("holds a character that no key has; copy OPENAI_API_KEY again")
        return SecretStr(text) if text else None

    @field_validator("stop", mode="before")
    @classmethod
    def _one_or_many(cls, stop: object) -> object:
        return (stop,) if isinstance(stop, str) else stop or ()

    @field_validator("extra_body")
    @classmethod
    def _only_extras(cls, body: dict[str, Any]) -> dict[str, Any]:
        if taken := sorted(_SET_BY_DESKHAND & body.keys()):
            raise ValueError(f"cannot set {', '.join(taken)}; remove it")
        return body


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
