"""How the CPU time and peak memory of whole `deskhand` processes grow with the library."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from evals.bench.support.libraries import LANGUAGES, Library
from evals.bench.support.processes import DESKHAND, clean_environment

SMALL, MEDIUM, LARGE = 200, 2000, 20_000
FIRST, REFIT = "first run", "one note, topics fitted again"
UNCHANGED, CHANGED, APPROVE = "one note", "one note, library changed", "approve one"
_MOST_GROWTH, _MOST_MEGABYTES, _MOST_FOR_ONE_NOTE = 12, 1500, 2
_ROUNDS = 3
_FEW = 3


class Cost(NamedTuple):
    """One process's CPU time and peak memory."""

    seconds: float
    megabytes: float


class Trial:
    """One library in use, with a home of its own and no model."""

    def __init__(self, root: Path, language: str, size: int) -> None:
        self._root, self._library, self._draw = root, Library(language, size), random.Random(size)
        self._library.write(root / "library")
        (root / "inbox").mkdir()
        self._arrived = 0

    def first_run(self) -> Cost:
        """With no index, and a twentieth as many notes in the inbox as in the library."""
        self._arrive(len(self._library.names) // 20)
        cost, _ = self._organize()
        for waiting in (self._root / "inbox").iterdir():
            waiting.unlink()
        return cost

    def one_note(self) -> Cost:
        self._arrive(1)
        return self._organize()[0]

    def one_note_after_changes(self) -> Cost:
        self._change_by_hand()
        return self.one_note()

    def approve_a_merge(self) -> Cost:
        name = self._drop(self._pick().read_text(encoding="utf-8") + "\nA second thought.\n")
        [item] = [item for item in self._organize()[1]["items"] if item["source"] == name]
        self._change_by_hand()
        cost, _ = self._run("approve", item["id"])
        if item["action"] != "merge" or (self._root / "inbox" / name).exists():
            raise SystemExit(f"A revised note was not merged: {item}")
        return cost

    def _arrive(self, count: int) -> None:
        for name in self._draw.choices(self._library.names, k=count):
            self._drop(self._library.text(name.partition("/")[0], tagged=False))

    def _drop(self, text: str) -> str:
        self._arrived += 1
        name = f"arrival-{self._arrived}.md"
        (self._root / "inbox" / name).write_text(text, encoding="utf-8")
        return name

    def _pick(self) -> Path:
        """A note that was not picked before, and is not its folder's first."""
        names = self._library.names
        return self._root / "library" / names.pop(self._draw.randrange(len(self._library.topics), len(names)))

    def _change_by_hand(self) -> None:
        for _ in range(_FEW):
            edited, moved, deleted = self._pick(), self._pick(), self._pick()
            edited.write_bytes(edited.read_bytes() + b"\nOne more line.\n")
            moved.rename(self._root / "library" / self._draw.choice(self._library.topics) / moved.name)
            deleted.unlink()
        if filed := sorted((self._root / "library").glob("*/arrival-*.md"), key=lambda path: path.stat().st_mtime):
            filed[-1].rename(self._root / "library" / self._draw.choice(self._library.topics) / filed[-1].name)

    def _organize(self) -> tuple[Cost, Any]:
        return self._run("organize", "inbox", "--library", "library")

    def _run(self, *arguments: str) -> tuple[Cost, Any]:
        env = clean_environment(self._root / "home")
        command = [DESKHAND, *arguments, "--json"]
        with tempfile.TemporaryFile() as report:
            process = subprocess.Popen(command, cwd=self._root, env=env, stdin=subprocess.DEVNULL, stdout=report)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, command)
            report.seek(0)
            peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            return Cost(usage.ru_utime + usage.ru_stime, peak / 1e6), json.load(report)


def _measure(scratch: Path, language: str) -> dict[int, dict[str, Cost]]:
    trials = {size: Trial(scratch / str(size), language, size) for size in (SMALL, MEDIUM, LARGE)}
    costs = {size: {FIRST: trial.first_run()} for size, trial in trials.items()}
    # The first run grew the library by more than a kept model allows.
    costs[LARGE][REFIT] = trials[LARGE].one_note()
    cases = {UNCHANGED: Trial.one_note, CHANGED: Trial.one_note_after_changes, APPROVE: Trial.approve_a_merge}
    for case, run in cases.items():
        # In turns, so that other work on the machine slows both alike.
        rounds = [{size: run(trials[size]) for size in (SMALL, LARGE)} for _ in range(_ROUNDS)]
        for size in (SMALL, LARGE):
            costs[size][case] = sorted(each[size] for each in rounds)[_ROUNDS // 2]
    return costs


def _limits(costs: dict[int, dict[str, Cost]]) -> list[tuple[str, float, float]]:
    small, medium, large = costs[SMALL], costs[MEDIUM][FIRST], costs[LARGE]
    return [
        (f"{FIRST}: time, {LARGE:,} over {MEDIUM:,}", large[FIRST].seconds / medium.seconds, _MOST_GROWTH),
        (f"{FIRST}: memory, {LARGE:,} over {MEDIUM:,}", large[FIRST].megabytes / medium.megabytes, _MOST_GROWTH),
        ("most megabytes", max(cost.megabytes for cost in large.values()), _MOST_MEGABYTES),
        *(
            (f"{case}: time, {LARGE:,} over {SMALL}", large[case].seconds / small[case].seconds, _MOST_FOR_ONE_NOTE)
            for case in (UNCHANGED, CHANGED, APPROVE)
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=LANGUAGES, help="only this one")
    chosen, missed = parser.parse_args().language, False
    for language in [chosen] if chosen else LANGUAGES:
        with tempfile.TemporaryDirectory() as scratch:
            costs = _measure(Path(scratch), language)
        for size, cases in costs.items():
            for case, cost in cases.items():
                print(f"{language} {size:6,} {case:30} {cost.seconds:6.2f} CPU s {cost.megabytes:5.0f} MB")
        for name, value, limit in _limits(costs):
            print(f"{language} {name:50} {value:7.2f} {'<=' if value <= limit else 'MISSED'} {limit}", flush=True)
            missed = missed or value > limit
    sys.exit(missed)


if __name__ == "__main__":
    main()
