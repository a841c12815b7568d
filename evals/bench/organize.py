"""The CPU time of a whole `deskhand organize` process, beside the textbook method's on the same notes."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from evals.bench.note_sets import read_set, unpack
from evals.bench.support.processes import DESKHAND, clean_environment

_DESKHAND_RUNS = 3


class Timing(NamedTuple):
    """One organiser's CPU time and topic accuracy."""

    cpu_seconds: float
    topic_accuracy: float


def measure(command: list[str | Path], rows: list[dict[str, str]]) -> Timing:
    """Runs `command` in a fresh folder that holds `inbox` and `library`, with a fresh home and no model."""
    with tempfile.TemporaryDirectory() as scratch:
        unpack(rows, Path(scratch))
        env = clean_environment(Path(scratch, "home"))
        before = os.times()
        report = subprocess.check_output(command, cwd=scratch, env=env, stdin=subprocess.DEVNULL)
        after = os.times()
    topics = {item["source"]: item["topic"] for item in json.loads(report)["items"]}
    right = [topics[row["path"]] == row["topic"] for row in rows if row.get("kind") == "new"]
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Timing(seconds, sum(right) / len(right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes_set", type=Path)
    parser.add_argument("--peers", type=Path, required=True, help="the Python of an environment with peers.txt")
    args = parser.parse_args()
    rows = read_set(args.notes_set)

    runs = [
        measure([DESKHAND, "organize", "inbox", "--library", "library", "--json"], rows) for _ in range(_DESKHAND_RUNS)
    ]
    ours = sorted(runs)[_DESKHAND_RUNS // 2]
    textbook = [args.peers.absolute(), Path(__file__).with_name("textbook.py")]
    subprocess.run(textbook, check=True)  # The download is not part of its time.
    theirs = measure([*textbook, "inbox", "library"], rows)

    for name, timing in ((f"deskhand (median of {_DESKHAND_RUNS})", ours), ("textbook", theirs)):
        print(f"{name:24} {timing.cpu_seconds:6.1f} CPU seconds, topic accuracy {timing.topic_accuracy:.3f}")
    print(f"{'ratio':24} {ours.cpu_seconds / theirs.cpu_seconds:6.3f}")


if __name__ == "__main__":
    main()
