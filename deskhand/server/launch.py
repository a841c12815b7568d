"""Starts the LangGraph dev server, from a checkout or an installed wheel."""

import logging
import os
import socket
import sys
from typing import Any

from state.config.settings import Settings
from state.errors import DeskhandError
from state.i18n import msg

HOST = "127.0.0.1"
JOBS = 4  # Fewer than the smallest pool that the server runs nodes on.
STOP_SECONDS = 4  # For work that is under way when the server is told to stop.
FILE_HANDLES = 10_240  # The most that macOS allows by default.

# langgraph.json says the same, for a plain `langgraph dev` in a checkout.
CONFIG: dict[str, Any] = {
    "graphs": {"agent": "deskhand.server.graph:graph"},
    "checkpointer": {"backend": "custom", "path": "deskhand.server.graph.saver"},
    "auth": {"path": "deskhand.server.auth:auth", "disable_studio_auth": True},
    "http": {
        "app": "deskhand.server.app:app",
        "disable_store": True,
        "disable_ui": True,
        "disable_mcp": True,
        "disable_a2a": True,
        "disable_event_streaming": True,
    },
    # Left unset, the second takes the value of LANGSMITH_API_KEY, turns tracing on and posts usage counts.
    "env": {"LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_CONTROL_PLANE_API_KEY": ""},
}


def listen(port: int, host: str = HOST) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise DeskhandError(
            msg("Cannot listen on port {port}: {cause}. Choose another with --port.", port=port, cause=cause)
        ) from error


def raise_file_limit() -> None:
    """Each connection takes a handle, and a shell allows as few as 256 until a program asks for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < FILE_HANDLES:
            wanted = FILE_HANDLES if hard == resource.RLIM_INFINITY else min(hard, FILE_HANDLES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def enter_server_folder(settings: Settings) -> None:
    """A server writes to its working folder, and nothing may be loaded from the user's."""
    os.environ["DESKHAND_HOME"] = str(settings.home)
    if os.environ.get("DESKHAND_CONFIG"):
        os.environ["DESKHAND_CONFIG"] = str(settings.config_path)
    os.chdir(settings.folder("server"))


def run_dev_server(settings: Settings, port: int) -> None:
    listen(port).close()  # The server would move to a random port with only a warning.
    enter_server_folder(settings)
    os.environ.setdefault("LOG_LEVEL", "WARNING")

    from langgraph_api.cli import run_server

    logging.getLogger().setLevel(os.environ["LOG_LEVEL"].upper())  # Its own banner points to pages that are closed.
    run_server(
        HOST, port, n_jobs_per_worker=JOBS, disable_persistence=True, timeout_graceful_shutdown=STOP_SECONDS, **CONFIG
    )
