"""Serves the console by itself, with no LangGraph server."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskhand.console.app import console_app
from deskhand.server.http_server import HttpServer
from deskhand.server.launch import HOST, listen
from deskhand.services.indexing import upkeep_in_background
from graphs.service import RunService


@contextmanager
def serving(service: RunService, port: int) -> Iterator[str]:
    """Gives the address once the port is open, for a greeting. After that it serves until it is stopped."""
    listener, url = listen(port), f"http://{HOST}:{port}"
    server = HttpServer(console_app(service, url))
    yield url
    with upkeep_in_background(service.services):
        server.run([listener])
