"""Starts a case's stand-in servers in its scratch folder, and stops them."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from evals.harness.case import Case, CaseCall, StandIn
from graphs.service import RunService
from state.config.sources import McpSource, OpenApiSource, Source
from state.errors import DeskhandError, UsageError
from state.runs import Run
from tools.contract import Attempt
from tools.sources import unload
from tools.sources.base import SourceError

STOP_SECONDS = 5
READ_SECONDS = 30
POLL_SECONDS = 0.02


class StandInError(DeskhandError):
    """A stand-in did not start or has died, so the trial says nothing about the agent."""


class StandIns(ExitStack):
    """The servers of one trial."""

    def __init__(self, config: Path) -> None:
        """`config` is the sandbox's. Each server runs in its folder."""
        super().__init__()
        self._config = config
        self._servers: list[tuple[str, subprocess.Popen[bytes], IO[bytes]]] = []
        self.callback(unload, config)  # This also ends the MCP servers, which start when they are loaded.

    def start(self, stand_in: StandIn) -> Source:
        """Returns the source by which a desk reaches it."""
        shared = {"prefix": stand_in.prefix}
        if stand_in.mcp:
            program, *args = _command(stand_in.mcp, stand_in.folder)
            started = {"mcp": program, "args": args, "env": stand_in.env, "start_timeout": stand_in.start_timeout}
            return McpSource.model_validate(shared | started)
        url = f"http://127.0.0.1:{self._serve(stand_in)}"
        document = str(stand_in.folder / stand_in.openapi) if stand_in.openapi else f"{url}/openapi.json"
        reached = {"openapi": document, "base_url": url + stand_in.base_path, "bearer": stand_in.bearer}
        return OpenApiSource.model_validate(shared | reached)

    def check(self) -> None:
        for name, process, log in self._servers:
            if process.poll() is not None:
                log.seek(0)
                last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise StandInError(f"The stand-in `{name}` ended with code {process.returncode}. {last_words}".strip())

    def _serve(self, stand_in: StandIn) -> int:
        from mcp.client.stdio import get_default_environment

        with socket.create_server(("127.0.0.1", 0)) as free:
            port: int = free.getsockname()[1]
        name, log = str(stand_in.http), self.enter_context(TemporaryFile())  # noqa: SIM115
        command = [each.replace("{port}", str(port)) for each in _command(name, stand_in.folder)]
        # As for an MCP server, the user's keys and the addresses of real systems are left out.
        environment = get_default_environment() | stand_in.env | {"PORT": str(port)}
        try:
            process = self.enter_context(_running(command, self._config.parent, environment, log))
        except OSError as error:
            raise StandInError(f"The stand-in `{name}` did not start: {error}.") from error
        self._servers.append((name, process, log))
        deadline = time.monotonic() + stand_in.start_timeout
        while time.monotonic() < deadline:
            self.check()
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                return port
            time.sleep(POLL_SECONDS)
        raise StandInError(f"The stand-in `{name}` did not listen on $PORT in {stand_in.start_timeout:g} seconds.")


def start_sources(case: Case, service: RunService) -> None:
    """Before the first message, so that a server that does not start is not taken for the agent's failure."""
    for desk in {stand_in.desk or case.desk for stand_in in case.stand_ins}:
        try:
            service.services.toolbox(Run.unrecorded(case.user, desk))
        except (SourceError, UsageError) as error:
            cause = str(error).removeprefix(f"{service.settings.config_path}: ")
            raise StandInError(f"A stand-in cannot be used: {cause}") from error


def read_state(case: Case, service: RunService, call: CaseCall) -> Any:
    """Past the gate, so the tool need not be one that the desk lists."""
    for desk in dict.fromkeys([case.desk, *(each.desk for each in case.stand_ins if each.desk)]):
        for source in service.services.toolbox(Run.unrecorded(case.user, desk)).sources:
            if call.tool in source.names:
                tool = source.tool(call.tool)
                return tool.call(tool.validate(call.args), Attempt("state", "", READ_SECONDS)).data
    raise UsageError("None of the case's stand-ins and sources has this tool.")


def _command(written: str, folder: Path) -> list[str]:
    """`python` is Deskhand's own, and a script is looked for beside the case."""
    first, *rest = shlex.split(written, posix=sys.platform != "win32")
    program = [sys.executable] if first == "python" else [sys.executable, first] if first.endswith(".py") else [first]
    words = program + rest
    is_script = [each.endswith((".py", ".js", ".mjs", ".sh")) and (folder / each).is_file() for each in words]
    return [str(folder / each) if beside else each for each, beside in zip(words, is_script, strict=True)]


@contextmanager
def _running(
    command: list[str], folder: Path, environment: dict[str, str], log: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    """In a process group of its own, so that what a launcher starts ends with it."""
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
    )
    try:
        yield process
    finally:
        if sys.platform == "win32":
            process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait(STOP_SECONDS)
