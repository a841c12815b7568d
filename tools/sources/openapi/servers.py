"""Where each operation is sent. A document alone never leads credentials to a second host."""

from collections.abc import Sequence

import httpx2

from state.config.sources import OpenApiSource
from state.errors import UsageError
from state.i18n import msg
from tools.net.http import same_origin, web_address
from tools.sources.auth import source_url
from tools.sources.config_location import ConfigLocation


class Servers:
    """The addresses of one source."""

    def __init__(
        self, source: OpenApiSource, place: ConfigLocation, documented: Sequence[str], origin: httpx2.URL | None
    ) -> None:
        """`documented` are the document's own servers, and `origin` is where it was downloaded from."""
        self._source, self._place, self._documented = source, place, documented
        if source.base_url:
            self.base = source_url(source.base_url, place.at("base_url"))
            return
        if (base := web_address(documented[0], origin)) is None:
            raise place.wrong(msg("the document names no server. Add base_url."))
        if origin and source.has_credentials and not same_origin(base, origin):
            raise place.wrong(
                msg("the document would send your credentials to {base}. If that is right, add base_url.", base=base)
            )
        self.base = base

    def of(self, own: Sequence[str]) -> httpx2.URL:
        """The address of an operation with these `servers`."""
        configured = {written.rstrip("/"): address for written, address in self._source.servers.items()}
        for written in own:
            if address := configured.get(written.rstrip("/")):
                return source_url(address, self._place.at(f"servers.{written}"))
        if (written_host := other_host(own, self._documented)) is None:
            return self._on_the_main_host(own)
        if (url := web_address(written_host, self.base)) is None:
            raise UsageError(
                msg("its server {written_host} is not an http:// or https:// address.", written_host=written_host)
            )
        if same_origin(url, self.base):
            return self.base.copy_with(path=url.path)
        if self._source.has_credentials or self._source.base_url:
            entry = f'servers: {{"{written_host}": "{written_host}"}}'
            raise UsageError(
                msg("it has a server of its own. To send calls and credentials there, add {entry}", entry=entry)
            )
        return url

    def _on_the_main_host(self, own: Sequence[str]) -> httpx2.URL:
        """`base_url` stands for the document's server, also where a gateway has put a prefix before its path."""
        if not own or {each.rstrip("/") for each in own} & {each.rstrip("/") for each in self._documented}:
            return self.base
        written = next(each for each in own if other_host([each], self._documented) is None)
        main, path = (_absolute(each).path.rstrip("/") for each in (self._documented[0], written))
        base = self.base.path.rstrip("/")
        if f"{path}/".startswith(f"{main}/"):
            return self.base.copy_with(path=base + path.removeprefix(main))
        return self.base.copy_with(path=(base.removesuffix(main) if base.endswith(main) else "") + path)


def other_host(own: Sequence[str], documented: Sequence[str]) -> str | None:
    """An operation's first server, unless one of its servers is on a host of the whole document."""
    hosts = [_absolute(each) for each in ("/", *documented)]
    is_shared = any(same_origin(_absolute(each), host) for each in own for host in hosts)
    return own[0] if own and not is_shared else None


def _absolute(written: str) -> httpx2.URL:
    """Only to compare: all relative servers are on one host, and one that is no address is on none."""
    return web_address(written, httpx2.URL("http://relative.invalid/")) or httpx2.URL(scheme="x", host="invalid")
