"""Runs a command beside real PostgreSQL, Redis and Chroma servers: on loopback, on free ports, and gone afterwards.

python -m tests.deskhand.cluster.services BIN COMMAND...
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.server import free_port, until

HOST = "127.0.0.1"
# PostgreSQL refuses to run as root.
UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@contextmanager
def running(command, log, is_up, **options):
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)), cwd=log.parent, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        until(lambda: process.poll() is not None or is_up(), log.stem)
        assert process.poll() is None, log.read_text()
        yield
    finally:
        process.send_signal(signal.SIGINT)
        process.wait()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def postgres(programs, folder):
    port, password, own = free_port(), secrets.token_hex(12), folder / "postgres"
    own.mkdir(mode=0o700)
    (own / "password").write_text(password)
    if UNPRIVILEGED:
        os.chown(own, UNPRIVILEGED["user"], UNPRIVILEGED["group"])
        if any(not each.stat().st_mode & 0o001 for each in programs.parents):  # Such as a checkout under /root.
            programs = shutil.copytree(programs.parent, folder / "programs", symlinks=True) / "bin"
    make = [programs / "initdb", "-D", "data", "-U", "deskhand", "-A", "scram-sha-256", "--pwfile", "password"]
    subprocess.run([*make, "-E", "UTF8", "--no-locale"], cwd=own, check=True, stdout=subprocess.DEVNULL, **UNPRIVILEGED)
    settings = [f"listen_addresses={HOST}", f"port={port}", "unix_socket_directories=", "max_connections=200"]
    command = [programs / "postgres", "-D", "data", *(f"--{each}" for each in settings)]
    ready = [programs / "pg_isready", "-q", "-h", HOST, "-p", str(port)]
    with running(command, own / "postgres.log", lambda: subprocess.call(ready) == 0, **UNPRIVILEGED):
        yield f"postgresql://deskhand:{password}@{HOST}:{port}/postgres"


@contextmanager
def redis(programs, folder):
    port, password = free_port(), secrets.token_hex(12)
    command = [programs / "redis-server", "--bind", HOST, "--port", port, "--save", "", "--requirepass", password]
    with running(command, folder / "redis.log", lambda: listens(port)):
        yield f"redis://:{password}@{HOST}:{port}/0"


@contextmanager
def chroma(_, folder):
    port = free_port()
    command = [Path(sys.executable).with_name("chroma"), "run", "--path", "chroma", "--host", HOST, "--port", port]
    with running(command, folder / "chroma.log", lambda: listens(port)):
        yield f"http://{HOST}:{port}"


def main(programs, command):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with TemporaryDirectory(prefix="deskhand-services-") as name, ExitStack() as started:
        Path(name).chmod(0o711)
        urls = {
            f"TEST_{service.__name__.upper()}_URL": started.enter_context(service(programs, Path(name)))
            for service in (postgres, redis, chroma)
        }
        return subprocess.call(command, env=os.environ | urls | {"TEST_PROGRAMS": str(programs)})


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
