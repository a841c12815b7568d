"""The parts of deskhand.yaml that say how people and other systems are reached."""

from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from state.config.base import Section
from state.i18n import Language, msg, system_language

Urls = Annotated[list[str], BeforeValidator(lambda urls: [urls] if isinstance(urls, str) else urls)]


def _origin(url: str) -> str:
    """As a browser writes it in Origin."""
    parts = urlsplit(url.strip().lower())
    extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or extras:
        raise ValueError(msg("write it like https://desk.example.com, with no path"))
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


PublicUrl = Annotated[str, AfterValidator(_origin)]


class Address(NamedTuple):
    """One of a recipient's URLs, named without the URL, which is a secret."""

    audience: str  # "role" or "user".
    name: str
    number: int


class Notify(Section):
    """The `notify` section: who is notified, where and how often."""

    roles: dict[str, Urls] = {}
    users: dict[str, Urls] = {}
    other_users: Urls = []  # For users with no entry of their own. {user} stands for the name.
    every: float = Field(default=60, gt=0)  # Seconds between messages to one address.
    language: Language = Field(default_factory=system_language)

    @property
    def is_on(self) -> bool:
        return bool(self.roles or self.users or self.other_users)

    def urls(self, audience: str, name: str) -> list[str]:
        return self.roles.get(name, []) if audience == "role" else self.users.get(name, self.other_users)

    def addresses(self, audience: str, name: str) -> list[Address]:
        return [Address(audience, name, number) for number in range(len(self.urls(audience, name)))]


class TurnLimits(Section):
    """How much work a server takes on. With these defaults it needs fewer than 1,024 file handles."""

    at_once: int = Field(default=64, ge=1)
    at_once_per_user: int = Field(default=10, ge=1)
    waiting: int = Field(default=400, ge=0)
    waiting_per_user: int = Field(default=150, ge=0)


class Backend(Section):
    """A company's own server, which talks to desks for its customers."""

    token: str = Field(min_length=1, repr=False)
    desks: list[str] = Field(min_length=1)
