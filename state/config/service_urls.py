"""The servers that several machines share. They are named in the environment, since an address may hold a password."""

import os
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

from state.config.secrets import protect
from state.errors import UsageError
from state.i18n import msg

DATABASE, REDIS, CHROMA = "DESKHAND_DATABASE_URL", "DESKHAND_REDIS_URL", "DESKHAND_CHROMA_URL"
EXAMPLES = {
    DATABASE: "postgresql://USER:PASSWORD@HOST:5432/DATABASE",
    REDIS: "redis://:PASSWORD@HOST:6379/0",
    CHROMA: "http://HOST:8000",
}


@dataclass(frozen=True)
class ServiceUrls:
    """The URLs of the shared PostgreSQL, Redis and Chroma servers, if any."""

    database: str | None = field(default=None, repr=False)
    redis: str | None = field(default=None, repr=False)
    chroma: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls) -> "ServiceUrls":
        return cls(
            _address(DATABASE, "postgresql", "postgres"),
            _address(REDIS, "redis", "rediss"),
            _address(CHROMA, "http", "https"),
        )


def _address(name: str, *schemes: str) -> str | None:
    if not (url := os.environ.get(name, "").strip()):
        return None
    try:
        parts = urlsplit(url)
        _ = parts.port  # Raises if it is no number, as when a password holds a slash.
        is_clear = parts.netloc.count("@") <= 1 and "@" not in parts.path and not parts.fragment
    except ValueError:
        is_clear = False
    if not is_clear or not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise UsageError(
            msg(
                "{name} must look like {example}. Percent-encode any @ / ? or # in a password.",
                name=name,
                example=EXAMPLES[name],
            )
        )
    for password in filter(None, [parts.password, *parse_qs(parts.query).get("password", [])]):
        for form in (url, f":{password}@", password, unquote(password)):  # A plain word is redacted only in an address.
            protect(form)
    return url
