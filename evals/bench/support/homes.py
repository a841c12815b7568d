"""Homes of any size: real runs against a scripted endpoint, then copies of their rows. And a server on one."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import httpx2

from evals.bench.support.processes import DESKHAND
from evals.scripted import ScriptedEndpoint, calls, says
from graphs.service import RunService
from ledger.schema import actions, contents, events, runs, threads
from state.config.settings import Settings
from state.runs import OWNER, Job, Request

DAYS = 60


def build(home: Path, model: ScriptedEndpoint, total: int, steps: int) -> dict[str, Any]:
    home.mkdir()
    desk = {"tools": {"calculator": {"level": "L1"}}, "max_steps": 1000, "model": "scripted", "base_url": model.url}
    (home / "deskhand.yaml").write_text(json.dumps({"desks": {"sums": desk}, "notes": {"use_model": False}}))
    os.environ["DESKHAND_HOME"] = str(home)
    service = RunService(Settings.load())
    owner = service.ledger.people.named(OWNER)

    def add_up(length: int) -> str:
        model.script(*(calls("calculator", expression=f"{n} + 1") for n in range(length)), says("Those are the sums."))
        return service.start(owner, Request(goal=f"Work out {length} sums", desk="sums")).run

    ordinary = [add_up(3) for _ in range(8)]
    copy(service, ordinary[0], total - 10)
    waiting = service.start(owner, Request(job=Job(name="demo"))).approvals[0].id
    return {"action": waiting, "run": add_up(steps), "step": steps}


def copy(service: RunService, run: str, times: int) -> None:
    """Copies of a run under new ids, each on a thread of its own, spread over the last weeks."""
    database, thread = service.ledger.database, service.ledger.runs.get(run).thread
    places = [(threads, threads.c.id == thread), (runs, runs.c.id == run)]
    places += [(table, table.c.run == run) for table in (contents, actions, events)]
    own = {row["id"] for table, rows in places[:-1] for row in database.read(table.select().where(rows))}

    def changed(name: str, value: Any, number: int) -> Any:
        if isinstance(value, str) and value in own:
            return f"{number}-{value}"
        return value - (1 - number / times) * DAYS * 86_400 if value and name.split("_")[-1] == "at" else value

    for table, rows in places:
        found = database.read(table.select().where(rows))
        originals = [{k: v for k, v in row.items() if (table, k) != (events, "id")} for row in found]
        copies = [{k: changed(k, v, n) for k, v in row.items()} for n in range(times) for row in originals]
        database.write(table.insert(), copies)


class RunningServer:
    """A server that has printed its link."""

    def __init__(self, home: Path, stack: ExitStack, command: str = "serve") -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        words = [DESKHAND, *command.split(), "--port", str(port)]
        environment = os.environ | {"DESKHAND_HOME": str(home)}
        process = subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        stack.enter_context(process)
        stack.callback(process.kill)
        assert process.stdout
        if not (link := next((line.split()[-1] for line in process.stdout if "#token=" in line), None)):
            raise SystemExit(f"deskhand {command} did not start.")
        url, _, token = link.partition("#token=")
        self._client = httpx2.Client(base_url=f"{url}api", headers={"x-api-key": token}, timeout=120, trust_env=False)
        self._clock = ~process.pid << 3 | 2  # Linux's id for the CPU clock of another process.

    def cpu_seconds(self) -> float:
        return time.clock_gettime(self._clock)

    def cpu_ms(self, paths: list[str]) -> float:
        began = self.cpu_seconds()
        for path in paths:
            self._client.get(path).raise_for_status()
        return (self.cpu_seconds() - began) * 1000
