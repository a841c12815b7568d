"""Starts and stops an Ollama server for the benchmark's own model."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urljoin

import httpx2

from state.errors import DeskhandError, UsageError

LOCAL_MODEL = "granite"
WINDOW = 8192
SECONDS_TO_START = 60


def ollama_version(url: str) -> str | None:
    """None if the endpoint is not Ollama's, or does not answer."""
    with suppress(httpx2.HTTPError, ValueError, KeyError, TypeError):
        return str(httpx2.get(urljoin(url, "/api/version")).json()["version"])
    return None


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """`folder` holds what `make bench-model` set up. Gives the endpoint's address."""
    program, modelfile, log = folder.absolute() / "env/bin/ollama", folder / "Modelfile", folder / "server.log"
    if not (program.exists() and modelfile.exists()):
        raise UsageError(f"No model is set up in {folder}. Run `make bench-model`, or name an endpoint with --url.")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        host = f"127.0.0.1:{unused.getsockname()[1]}"
    environment = os.environ | {
        "OLLAMA_HOST": host,
        "OLLAMA_MODELS": str(folder.absolute() / "store"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(WINDOW),
    }
    url = f"http://{host}/v1"
    with (
        log.open("wb") as output,
        subprocess.Popen([program, "serve"], env=environment, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not ollama_version(url):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise DeskhandError(f"Ollama did not start. See {log}.")
                time.sleep(0.2)
            create = subprocess.run([program, "create", LOCAL_MODEL, "-f", modelfile], env=environment, stderr=output)
            if create.returncode:
                raise DeskhandError(f"Ollama could not import the model. See {log}.")
            yield url
        finally:
            server.terminate()
