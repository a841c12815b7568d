"""The server's CPU time for each console page, in a home of 10,000 runs beside a home of 10."""

import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from evals.bench.support.homes import RunningServer, build
from evals.scripted import ScriptedEndpoint

REPEATS = 15
PAGES = {
    "approvals": ["/approvals", "/decisions", "/approvals/{action}"],
    "chat": ["/threads"],
    "conversations": ["/staff/threads"],
    "runs": ["/runs"],
    "runs, filtered": ["/runs?status=done&desk=sums&user=owner"],
    "run": ["/runs/{run}", "/runs/{run}/outcome"],
    "trace": ["/runs/{run}", "/runs/{run}/trace", "/runs/{run}/path"],
    "trace, last step": ["/runs/{run}", "/runs/{run}/trace?step={step}", "/runs/{run}/path"],
    "why": ["/runs/{run}/why?step={step}"],
    "overview": ["/overview?days=7"],
    "overview, 90 days": ["/overview?days=90"],
    "audit": ["/audit"],
    "poll for news": ["/pulse"],
    "memory": ["/memory"],
    "runs, search with no match": ["/runs?text=nowhere"],
    "audit, search with no match": ["/audit?text=nowhere"],
    "audit, Chinese with no match": ["/audit?text=西安"],
    "audit, 2 letters, no match": ["/audit?text=qz"],
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ScriptedEndpoint() as model, ExitStack() as stack:
        homes = {Path(scratch, "small"): (10, 3), Path(scratch, "large"): (10_000, 500)}
        ids = [build(home, model, *size) for home, size in homes.items()]
        small, large = (RunningServer(home, stack) for home in homes)
        print(f"{'Server CPU ms, median of ' + str(REPEATS):30}{'10 runs':>9}{'10,000':>9}{'ratio':>7}")
        for server in (small, large):
            server.cpu_ms(["/overview", "/runs?text=first"])
        _row("start, up to a first search", small.cpu_seconds() * 1000, large.cpu_seconds() * 1000)
        for name, paths in PAGES.items():
            in_small, in_large = ([path.format(**each) for path in paths] for each in ids)
            pairs = [(small.cpu_ms(in_small), large.cpu_ms(in_large)) for _ in range(REPEATS)]
            _row(name, *(statistics.median(times) for times in zip(*pairs, strict=True)))


def _row(name: str, base: float, loaded: float) -> None:
    print(f"{name:30}{base:9.1f}{loaded:9.1f}{loaded / base:7.1f}", flush=True)


if __name__ == "__main__":
    main()
