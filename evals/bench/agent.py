"""Deskhand beside two other agent loops on one scripted endpoint: CPU a step, bytes sent and bytes stored."""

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

from evals.bench.agent_subjects import SUBJECTS
from evals.bench.support.processes import clean_environment
from evals.scripted import ScriptedEndpoint, calls, says
from provider.messages import Json

WARM_UP_STEPS = 3
REPEATS = 3
CACHED_PRICE = 0.1


class Figures(NamedTuple):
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
            endpoint.script(*(calls("read_page", number=number) for number in range(steps)), says("All is well."))
        # -P keeps this folder, whose file names are not meant as modules, off the path.
        command = [python, "-P", Path(__file__).with_name("agent_subjects.py"), subject, endpoint.url, *folders]
        seconds = map(float, subprocess.check_output(list(map(str, command)), env=clean_environment()).split())
        requests = iter(endpoint.requests)
        figures = [
            (steps, Figures(cpu * 1000 / steps, *traffic([next(requests) for _ in range(steps + 1)]), stored(folder)))
            for steps, cpu, folder in zip(runs, seconds, folders, strict=True)
        ]
    return {length: min(each for steps, each in figures[1:] if steps == length) for length in lengths}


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
    parser.add_argument("--steps", type=int, nargs="+", default=[5, 20, 100])
    args = parser.parse_args()
    ours = measure(Path(sys.executable), "deskhand", args.steps)
    peers = {name: measure(args.peers.absolute(), name, args.steps) for name in list(SUBJECTS)[1:] if args.peers}
    print(f"{'steps':>5} {'':24} {'CPU ms a step':>14} {'MB sent':>9} {'MB billed':>10} {'MB stored':>10}")
    for steps in args.steps:
        rows = {"deskhand": ours[steps], **{name: figures[steps] for name, figures in peers.items()}}
        for name, row in rows.items():
            print(_line(steps, name, [row.ms_a_step, *(size / 1e6 for size in row[1:])]))
        for name, figures in peers.items():
            print(_line(steps, f"ratio to {name}", [a / b for a, b in zip(ours[steps], figures[steps], strict=True)]))


def _line(steps: int, name: str, values: Sequence[float]) -> str:
    return f"{steps:5} {name:24} {values[0]:14.2f} {values[1]:9.3f} {values[2]:10.3f} {values[3]:10.3f}"


if __name__ == "__main__":
    main()
