"""Deskhand beside two other agent loops on one scripted endpoint: CPU a step and a process, and bytes."""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from evals.bench.agent_subjects import GOAL, SUBJECTS, configure_home
from evals.bench.support.processes import DESKHAND, clean_environment, cpu_seconds
from evals.scripted import ScriptedEndpoint, calls, says
from provider.messages import Json

WARM_UP_STEPS = 3
REPEATS = 3
PROCESS_REPEATS = 5
CACHED_PRICE = 0.1


class Figures(NamedTuple):
    """One agent's CPU time a step, and the bytes that it sent, was billed for and stored."""

    ms_a_step: float
    sent: float
    billed: float
    stored: float


def measure(python: Path, subject: str, lengths: Sequence[int]) -> dict[int, Figures]:
    """The least CPU of a few runs at each length, after a short run that pays for the imports."""
    runs = [WARM_UP_STEPS, *(steps for steps in lengths for _ in range(REPEATS))]
    with tempfile.TemporaryDirectory() as scratch, ScriptedEndpoint() as endpoint:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in runs]
        for steps in runs:
            _script(endpoint, steps)
        command = _command(python, subject, endpoint, folders)
        seconds = map(float, subprocess.check_output(command, env=clean_environment()).split())
        requests = iter(endpoint.requests)
        figures = [
            (steps, Figures(cpu * 1000 / steps, *traffic([next(requests) for _ in range(steps + 1)]), stored(folder)))
            for steps, cpu, folder in zip(runs, seconds, folders, strict=True)
        ]
    return {length: min(each for steps, each in figures[1:] if steps == length) for length in lengths}


def measure_processes(pythons: dict[str, Path], steps: int) -> dict[str, float]:
    """The least CPU seconds of a whole process. The subjects take turns, so that a busy spell falls on all of them."""
    rounds = [[_process(python, name, steps) for name, python in pythons.items()] for _ in range(PROCESS_REPEATS)]
    return dict(zip(pythons, map(min, zip(*rounds, strict=True)), strict=True))


def _process(python: Path, subject: str, steps: int) -> float:
    with tempfile.TemporaryDirectory() as scratch, ScriptedEndpoint() as endpoint:
        folder = Path(scratch)
        environment = clean_environment(folder)
        _script(endpoint, steps)
        if subject != "deskhand":
            return cpu_seconds(_command(python, subject, endpoint, [folder]), folder, environment)
        configure_home(endpoint.url, folder)
        cpu_seconds([DESKHAND, "runs"], folder, environment)  # Not counted: it makes the ledger, once for a home.
        return cpu_seconds([DESKHAND, "run", GOAL], folder, environment)


def _script(endpoint: ScriptedEndpoint, steps: int) -> None:
    endpoint.script(*(calls("read_page", number=number) for number in range(steps)), says("All is well."))


def _command(python: Path, subject: str, endpoint: ScriptedEndpoint, folders: Sequence[Path]) -> list[str]:
    # -P keeps this folder, whose file names are not meant as modules, off the path.
    script = Path(__file__).with_name("agent_subjects.py")
    return list(map(str, [python, "-P", script, subject, endpoint.url, *folders]))


def traffic(requests: Sequence[Json]) -> tuple[float, float]:
    """Bytes sent, and the same with a prefix that repeats the last request's at a cache's price."""
    prompts = [json.dumps([request.get("tools"), request["messages"]]) for request in requests]
    repeated = sum(len(os.path.commonprefix(pair)) for pair in pairwise(prompts))  # noqa: RUF071 - Text, not paths.
    sent = sum(len(json.dumps(request)) for request in requests)
    return sent, sent - (1 - CACHED_PRICE) * repeated


def stored(folder: Path) -> int:
    for database in folder.glob("*.sqlite"):
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return sum(database.stat().st_size for database in folder.glob("*.sqlite"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, help="the Python of an environment with peers.txt")
    parser.add_argument("--steps", type=int, nargs="*", default=[5, 20, 100], help="run lengths for the cost of a step")
    parser.add_argument("--process-steps", type=int, nargs="*", default=[1, 100], help="and for whole processes")
    args = parser.parse_args()
    pythons = {"deskhand": Path(sys.executable)}
    pythons |= {name: args.peers.absolute() for name in list(SUBJECTS)[1:] if args.peers}
    if args.steps:
        _compare_steps(pythons, args.steps)
    if args.process_steps:
        _compare_processes(pythons, args.process_steps)


def _compare_steps(pythons: dict[str, Path], lengths: Sequence[int]) -> None:
    peers = {name: measure(python, name, lengths) for name, python in pythons.items()}
    ours = peers.pop("deskhand")
    print(f"{'steps':>5} {'':24} {'CPU ms a step':>14} {'MB sent':>9} {'MB billed':>10} {'MB stored':>10}")
    for steps in lengths:
        rows = {"deskhand": ours[steps], **{name: figures[steps] for name, figures in peers.items()}}
        for name, row in rows.items():
            print(_line(steps, name, [row.ms_a_step, *(size / 1e6 for size in row[1:])]))
        for name, figures in peers.items():
            print(_line(steps, f"ratio to {name}", [a / b for a, b in zip(ours[steps], figures[steps], strict=True)]))


def _compare_processes(pythons: dict[str, Path], lengths: Sequence[int]) -> None:
    print(f"{'steps':>5} {'whole process':24} {'CPU seconds':>14}")
    for steps in lengths:
        seconds = measure_processes(pythons, steps)
        ratios = {f"ratio to {name}": seconds["deskhand"] / seconds[name] for name in pythons if name != "deskhand"}
        for name, value in (seconds | ratios).items():
            print(f"{steps:5} {name:24} {value:14.2f}")


def _line(steps: int, name: str, values: Sequence[float]) -> str:
    return f"{steps:5} {name:24} {values[0]:14.2f} {values[1]:9.3f} {values[2]:10.3f} {values[3]:10.3f}"


if __name__ == "__main__":
    main()
