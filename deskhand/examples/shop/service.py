"""Serves the shop on loopback.

with Shop(folder / "shop.sqlite") as shop:
    ...  # call shop.url with the bearer token shop.token
"""

import json
import re
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import unquote

from pydantic import ValidationError

from deskhand.examples.shop import records
from deskhand.examples.shop.records import RefusedError

DOCUMENT = Path(__file__).with_name("openapi.yaml")
DESK = Path(__file__).with_name("deskhand.yaml")
LARGEST_BODY = 100_000
_ROUTES: dict[str, Callable[..., Any]] = {
    "GET /customers/([^/]+)/orders": records.list_orders,
    "GET /orders/([^/]+)": records.get_order,
    "GET /orders/([^/]+)/logistics": records.get_logistics,
    "GET /stock/([^/]+)": records.get_stock,
    "GET /refund-policy": records.get_refund_policy,
    "GET /requests/([^/]+)": records.get_request,
    "POST /orders/([^/]+)/reminders": records.create_reminder,
    "POST /orders/([^/]+)/refunds": records.create_refund,
}

# What a bad network loses: the request before it has an effect, or the reply after.
Loss = Literal["request", "reply"] | None


class Shop:
    """The example shop's HTTP server and database."""

    def __init__(self, database: Path, port: int = 0, token: str | None = None) -> None:
        self._database = database
        self.token = token or secrets.token_urlsafe(24)
        self.loses: Callable[[str], Loss] = lambda call: None  # Tests set it. A call is like "GET /orders/A10001".
        if not database.exists():
            with closing(sqlite3.connect(database)) as db:
                db.executescript(f"BEGIN; {Path(__file__).with_name('schema.sql').read_text('utf-8')} COMMIT;")
        self._server = ThreadingHTTPServer(("127.0.0.1", port), lambda *given: _Handler(self, *given))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._database, timeout=60)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN IMMEDIATE")  # Of two requests with one key, the second waits and then finds the first.
            yield db

    def answer(self, call: str, key: str | None = None, body: bytes = b"") -> Any:
        matches = ((operation, re.fullmatch(route, call)) for route, operation in _ROUTES.items())
        operation, found = next(((each, found) for each, found in matches if found), (None, None))
        if not operation or not found:
            raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such operation.")
        names = [unquote(name) for name in found.groups()]
        with self.transaction() as db:
            if call.startswith("GET"):
                return operation(db, *names)
            return records.once(db, key, f"{call} {body.hex()}", lambda: operation(db, *names, body))


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, shop: Shop, *given: Any) -> None:
        self._shop = shop
        with suppress(ConnectionError):  # The caller has gone.
            super().__init__(*given)

    def do_GET(self) -> None:
        call = f"{self.command} {self.path}"
        if (loss := self._shop.loses(call)) == "request":
            return
        try:
            status, answer = HTTPStatus.OK, self._shop.answer(call, self.headers["Idempotency-Key"], self._admitted())
        except RefusedError as refusal:
            status, answer = refusal.status, {"error": str(refusal)}
        except ValidationError as error:
            problems = (" ".join([*map(str, each["loc"]), each["msg"]]) for each in error.errors())
            status, answer = HTTPStatus.UNPROCESSABLE_ENTITY, {"error": "; ".join(problems)}
        if loss != "reply":
            self._send(status, json.dumps(answer).encode())

    def do_POST(self) -> None:
        self.do_GET()

    def do_HEAD(self) -> None:
        self._send(HTTPStatus.OK, b"")

    def log_message(self, *_: Any, **__: Any) -> None:
        pass

    def _admitted(self) -> bytes:
        """The body of a request that has the token."""
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > LARGEST_BODY:
            raise RefusedError(HTTPStatus.BAD_REQUEST, f"Content-Length must be at most {LARGEST_BODY}.")
        body = self.rfile.read(int(length))
        sent = self.headers.get("Authorization", "")
        if not secrets.compare_digest(sent.encode(), f"Bearer {self._shop.token}".encode()):
            raise RefusedError(HTTPStatus.UNAUTHORIZED, "Send the shop's bearer token.")
        return body

    def _send(self, status: HTTPStatus, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
