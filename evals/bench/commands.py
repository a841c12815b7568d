"""The CPU time of each command's whole process, in a small home and a large one, over that of importing LangGraph."""

import argparse
import json
import os
import shlex
import statistics
import sys
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from evals.bench.support.homes import RunningServer, build
from evals.bench.support.libraries import Library
from evals.bench.support.processes import DESKHAND, cpu_seconds
from evals.scripted import ScriptedEndpoint, Turn, calls, says
from graphs.memory import MemoryService
from graphs.service import RunService
from provider.messages import Json
from state.config.settings import Settings
from state.runs import OWNER, Job, Request

BASELINE = [sys.executable, "-c", "import langgraph.graph"]
HELP_LIMIT = 0.5
SMALL = {"runs": 10, "steps": 3, "notes": 30, "waiting": 12, "memories": 10}
LARGE = {"runs": 10_000, "steps": 500, "notes": 1000, "waiting": 3000, "memories": 5000}
SERVERS = ("serve", "dev", "demo support")
# In an order that leaves each what it needs. A name in braces is a method of `Home`.
COMMANDS = [
    *("--help", "organize --help", "init --inbox inbox --library library", "doctor", "demo"),
    *("organize {arrival}", "undo {newest}", "organize", "tidy --dry-run", "index", "notes search {words}"),
    *("approvals", "approvals --json", "approvals {waiting}", "approve {waiting}", "reject {waiting}"),
    *("resume {paused}", "chat --desk sums", "run Hello --desk sums"),
    *("take-over {newest}", "say {newest} Hello", "hand-back {newest}"),
    *("runs", "runs --limit 0 --json", "trace {longest}", "trace {longest} --jsonl", "audit", "audit --json"),
    *("prune --dry-run", "memory add {words}", "memory why {fact}", "memory confirm {fact}"),
    *("memory correct {fact} {words}", "memory forget {fact}", "memory list", "memory search {words}"),
    *("memory import {memories}", "memory export", "memory compact", "tools list", "tools search merge"),
    *("users list", "users add ann", "users roles ann --role lead", "users token ann --new", "users remove ann"),
    *("desk new {name} --openapi {openapi}", "eval add {short} --to cases --name {name}", "eval accept cases"),
    *("eval list --shipped", "eval run --shipped --only answer-with-a-citation", *SERVERS),
]


class Home:
    """A made-up home in which commands are timed."""

    def __init__(self, root: Path, model: ScriptedEndpoint, size: dict[str, int]) -> None:
        root.mkdir()
        self._root, self._numbers = root, count()
        self._longest = build(root / "home", model, size["runs"], size["steps"])["run"]
        service = RunService(Settings.load())
        self._ledger, owner = service.ledger, service.ledger.people.named(OWNER)
        self._short = self._ledger.runs.latest(limit=3)[-1].id
        self._library, strangers = Library("english", size["notes"]), Library("chinese", size["waiting"])
        self._library.write(root / "library")
        (root / "inbox").mkdir()
        for number, name in enumerate(strangers.names):  # In another language, so that no topic is sure.
            (root / "inbox" / f"{number}.md").write_text(strangers.text(name.partition("/")[0], False), "utf-8")
        report = service.start(owner, Request(job=Job(inbox=root / "inbox", library=root / "library")))
        self._paused = report.run
        self._memory = MemoryService(service.settings, self._ledger, owner)
        self._memory.import_lines(self._lines(size["memories"]), "benchmark")
        self._memory.add(self.words())
        print(f"{root.name}: {size | {'waiting': len(report.approvals)}}", flush=True)

    def cpu_seconds(self, line: str) -> float:
        words = [getattr(self, word[1:-1])() if word[0] == "{" else word for word in shlex.split(line)]
        config = self._root / "home" / "deskhand.yaml"
        with ExitStack() as stack:
            if line.startswith("desk new"):  # Its desk has no token, so `doctor` would fail in the next round.
                stack.callback(config.write_bytes, config.read_bytes())
            if line not in SERVERS:
                return cpu_seconds([DESKHAND, *words], self._root, _environment(self._root))
            return RunningServer(self._root / "home", stack, line).cpu_seconds()

    def longest(self) -> str:
        return str(self._longest)

    def short(self) -> str:
        return self._short

    def paused(self) -> str:
        return self._paused

    def newest(self) -> str:
        return self._ledger.runs.latest(limit=1)[0].id

    def waiting(self) -> str:
        return next(action.id for action in self._ledger.actions.waiting() if action.run == self._paused)

    def fact(self) -> str:
        return self._memory.listing("fact", True, False, 1)[0].id

    def name(self) -> str:
        return f"made{next(self._numbers)}"

    def words(self) -> str:
        return " ".join(self._note().split("\n\n")[1].split()[:12])

    def arrival(self) -> str:
        """Another inbox, with one new note."""
        inbox = self._root / self.name()
        inbox.mkdir()
        (inbox / "new.md").write_text(self._note(), "utf-8")
        return str(inbox)

    def memories(self) -> str:
        (path := self._root / "memories.jsonl").write_text(self._lines(10), "utf-8")
        return str(path)

    def openapi(self) -> str:
        return str(Path(__file__).parents[2] / "deskhand/examples/shop/openapi.yaml")

    def _note(self) -> str:
        return self._library.text(self._library.topics[0], tagged=False)

    def _lines(self, how_many: int) -> str:
        return "\n".join(json.dumps({"text": self.words()}) for _ in range(how_many))


def _environment(root: Path) -> dict[str, str]:
    return os.environ | {"DESKHAND_HOME": str(root / "home")}


def reply(request: Json) -> Turn:
    """`doctor` asks for a tool call."""
    return calls("get_weather", city="Oslo") if "Oslo" in str(request["messages"][-1]) else says("Hello.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="the median of this many is shown")
    rounds = parser.parse_args().rounds
    for name in [name for name in os.environ if name.startswith(("DESKHAND_", "OPENAI_", "LANGSMITH_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch, ScriptedEndpoint() as model:
        homes = [Home(Path(scratch, name), model, size) for name, size in (("small", SMALL), ("large", LARGE))]
        model.always(reply)
        units, times = [], {line: [list[float]() for _ in homes] for line in COMMANDS}
        for _ in range(rounds):
            for number, line in enumerate(COMMANDS):
                if number % 5 == 0:
                    units.append(cpu_seconds(BASELINE, Path(scratch), _environment(Path(scratch))))
                for home, taken in zip(homes, times[line], strict=True):
                    taken.append(home.cpu_seconds(line))
                print(line, *(f"{taken[-1]:.2f}" for taken in times[line]), file=sys.stderr)
    unit = statistics.median(units)
    ratios = {line: [statistics.median(taken) / unit for taken in each] for line, each in times.items()}
    print(f"{f'Over the import, which took {unit:.2f} CPU seconds':52}{'small':>7}{'large':>7}")
    for line, (small, large) in ratios.items():
        print(f"{line:52}{small:7.2f}{large:7.2f}")
    if max(ratios["--help"]) >= HELP_LIMIT:
        raise SystemExit(f"--help must stay under {HELP_LIMIT}.")


if __name__ == "__main__":
    main()
