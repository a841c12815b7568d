"""Where a source is written in the config, for its relative paths, its secrets and its errors."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from state.config.secrets import expand, protect
from state.errors import UsageError
from state.i18n import msg

_URL_PARTS = re.compile(r"(\w[\w+]*://)?(?:([^/@:]*)(?::([^/]*))?@)?([^/?]*)(.*)", re.DOTALL)
_PASSWORD = re.compile(r"://[^/:]*:([^/]+)@")


@dataclass(frozen=True)
class ConfigLocation:
    """A key's position in a config file."""

    config: Path
    key: str
    home: Path  # Where a source may keep a cache.

    def __str__(self) -> str:
        return f"{self.config}: {self.key}"

    def at(self, key: str) -> "ConfigLocation":
        return replace(self, key=f"{self.key}.{key}")

    def wrong(self, problem: str) -> UsageError:
        return UsageError(f"{self}: " + problem)

    def expand(self, text: str, secret: bool = True, may_be_empty: bool = False) -> str:
        return expand(text, str(self), secret, may_be_empty)

    def path(self, written: str) -> Path:
        return (self.config.parent / Path(self.expand(written, secret=False)).expanduser()).resolve()

    def file(self, written: str) -> Path:
        path = self.path(written)
        if not path.is_file():
            raise self.wrong(msg("there is no file {path}. A relative path starts at the config's folder.", path=path))
        return path

    def is_url(self, written: str) -> bool:
        return re.match(r"[\w+]+://", self.expand(written, secret=False)) is not None

    def url(self, written: str) -> str:
        """A reference in the host is no secret. One in the password, path or query is."""
        parts = _URL_PARTS.fullmatch(written.strip())
        assert parts
        scheme, user, password, host, rest = parts.groups(default="")
        password = quote(self.expand(unquote(password), may_be_empty=True), safe="")
        login = f"{self.expand(user, secret=False)}:{password}@" if user or password else ""
        url = scheme + login + self.expand(host, secret=False) + self.expand(rest)
        if found := _PASSWORD.search(url):
            protect(unquote(protect(found[1])))
        return url
