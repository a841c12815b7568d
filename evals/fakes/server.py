"""An HTTP server on loopback for the length of a `with` block, which the scripted endpoints share."""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


class LoopbackApi:
    """Base class of a scripted endpoint."""

    def __init__(self, handler: Callable[..., BaseHTTPRequestHandler]) -> None:
        """`handler` is given this object, then the server's own arguments."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), lambda *args: handler(self, *args))
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()


class ApiHandler(BaseHTTPRequestHandler):
    """Base class of a scripted endpoint's request handler."""

    def read_json(self) -> Any:
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    @property
    def offered_key(self) -> str:
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def log_message(self, format: str, *args: Any) -> None:
        """Keep test output quiet."""
