"""A source's credentials and CA file, and requests that take them nowhere but to that source."""

import base64
import json
import math
import threading
import time
from urllib.parse import quote_plus

import httpx2

from state.config.secrets import protect
from state.config.sources import BasicAuth, OAuth, RemoteSource
from state.errors import DeskhandError
from state.i18n import msg
from tools.contract import OutcomeUnknownError, TryAgainError
from tools.net.http import MOST_REDIRECTS, Reply, exchange, same_origin, tls_context, web_address
from tools.sources.config_location import ConfigLocation

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
TOKEN_MARGIN = 30


def source_url(written: str, place: ConfigLocation) -> httpx2.URL:
    url = web_address(place.url(written))
    if url is None:
        raise place.wrong(msg("give an http:// or https:// address."))
    if url.userinfo:
        raise place.wrong(msg("take the login out of the address, and give it as basic: {{username, password}}."))
    return url


def fits_a_header(value: str) -> bool:
    return value.isascii() and value.isprintable() and value == value.strip()


class SourceAuth:
    """Sends requests to one source with its credentials."""

    def __init__(self, source: RemoteSource, place: ConfigLocation) -> None:
        self.ca_file = place.at("ca_file").file(source.ca_file) if source.ca_file else None
        try:
            tls_context(self.ca_file)
        except OSError:
            raise place.at("ca_file").wrong(
                msg("{ca_file} holds no certificate. Give a PEM file.", ca_file=self.ca_file)
            ) from None
        self._fixed = httpx2.Headers()
        for name, value in source.headers.items():
            self._fixed[name] = _header_value(value, place.at(f"headers.{name}"))
        if source.bearer:
            self._fixed["Authorization"] = f"Bearer {protect(_header_value(source.bearer, place.at('bearer')))}"
        if source.basic:
            self._fixed["Authorization"] = _login(source.basic, place.at("basic"))
        self._token = _Token(source.oauth, place.at("oauth"), self) if source.oauth else None

    def headers(self, deadline: float) -> httpx2.Headers:
        headers = self._fixed.copy()
        if self._token:
            headers["Authorization"] = f"Bearer {self._token.current(deadline)}"
        return headers

    def forget_token(self) -> bool:
        """Whether there was one, so that another try may work."""
        if self._token:
            self._token.expires = 0
        return self._token is not None

    def send(
        self, method: str, url: httpx2.URL, deadline: float, headers: dict[str, str], content: bytes | None = None
    ) -> Reply:
        """A redirect is followed only within the origin, and for a write only if it asks for the same request."""
        may_renew = True
        for _ in range(MOST_REDIRECTS + 1):
            request = httpx2.Request(method, url, headers={"User-Agent": "Deskhand"} | headers, content=content)
            request.headers.update(self.headers(deadline))
            reply = exchange(request, deadline, self.ca_file)
            if reply.status == 401 and may_renew and self.forget_token():
                may_renew = False
                continue
            onward = web_address(reply.location, url) if reply.location else None
            if not (onward and same_origin(url, onward) and (method in SAFE_METHODS or reply.status in (307, 308))):
                break
            url = onward
        return reply


class _Token:
    """The OAuth 2 client credentials grant (RFC 6749, section 4.4)."""

    def __init__(self, oauth: OAuth, place: ConfigLocation, access: SourceAuth) -> None:
        self._url = source_url(oauth.token_url, place.at("token_url"))
        self._ca_file = access.ca_file
        client, secret = place.expand(oauth.client_id, secret=False), protect(place.expand(oauth.client_secret))
        form = {"grant_type": "client_credentials", "scope": oauth.scope, "audience": oauth.audience}
        self._form = {key: place.expand(value, secret=False) for key, value in form.items() if value}
        self._headers = {"Accept": "application/json"}
        encoded = protect(quote_plus(secret))
        if oauth.send_in_body:
            self._form |= {"client_id": client, "client_secret": secret}
        else:
            self._headers["Authorization"] = _basic(quote_plus(client), encoded)
        self._lock = threading.Lock()
        self._value = ""
        self.expires: float = 0

    def current(self, deadline: float) -> str:
        with self._lock:
            if time.monotonic() >= self.expires:
                self._fetch(deadline)
            return self._value

    def _fetch(self, deadline: float) -> None:
        request = httpx2.Request("POST", self._url, headers=self._headers, data=self._form)
        try:
            reply = exchange(request, deadline, self._ca_file)
        except OutcomeUnknownError as error:  # The call that needs the token has not been made.
            raise TryAgainError(str(error)) from error
        if reply.is_passing_failure:
            message = msg("The token server {host} answered {status}.", host=self._url.host, status=reply.status_line)
            raise TryAgainError(message, reply.retry_after)
        try:
            grant = json.loads(reply.body)
            token, lifetime = str(grant["access_token"]), float(grant.get("expires_in") or math.inf)
        except (ValueError, LookupError, TypeError):
            token, lifetime = "", 0
        if not (token and fits_a_header(token)):
            raise DeskhandError(
                msg(
                    "{host} gave no token ({status}). Check the source's oauth keys.",
                    host=self._url.host,
                    status=reply.status_line,
                )
            )
        self._value, self.expires = protect(token), time.monotonic() + lifetime - TOKEN_MARGIN


def _header_value(written: str, place: ConfigLocation) -> str:
    value = place.expand(written).strip()
    if not fits_a_header(value):
        raise place.wrong(msg("it holds a character that no header can. Use printable ASCII."))
    return value if value == written else protect(value)


def _login(basic: BasicAuth, place: ConfigLocation) -> str:
    password = protect(place.expand(basic.password, may_be_empty=True))
    username = place.expand(basic.username, secret=not password, may_be_empty=bool(password))
    if not (username or password):
        raise place.wrong(msg("give a username, a password or both."))
    return _basic(username if password else protect(username), password)


def _basic(username: str, password: str) -> str:
    return f"Basic {protect(base64.b64encode(f'{username}:{password}'.encode()).decode())}"
