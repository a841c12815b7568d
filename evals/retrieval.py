"""Search quality on public sets, through the real command line.

DATA holds memory-locomo.json.gz, retrieval-zh-cmrc.json.gz and tools-live.json.gz. Vectors stay in --work, so a second
run embeds only the questions. Set DESKHAND_DOWNLOAD=yes to agree to the embedder's download; without it, this measures
word search.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from statistics import mean
from typing import Any

from state.config.service_urls import DATABASE

_TOOLS = """\
import json
from pathlib import Path

from langchain_core.tools import StructuredTool

tools = [
    StructuredTool(name=each["name"], description=each["description"], args_schema=each["parameters"], func=print)
    for each in json.loads(Path(__file__).with_suffix(".json").read_bytes())
]
"""
Ranked = tuple[list[list[str]], list[list[str]]]
"""For each question, the ids found and the right ones."""


def deskhand(work: Path, *args: object, lines: Iterable[str] = ()) -> str:
    inherited = {name: value for name, value in os.environ.items() if name not in ("DESKHAND_CONFIG", DATABASE)}
    return subprocess.run(
        [Path(sys.executable).with_name("deskhand"), *map(str, args), "--json"],
        input="".join(" ".join(line.split()) + "\n" for line in lines),
        env=inherited | {"DESKHAND_HOME": str(work / "home")},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout


def search(work: Path, kind: str, questions: Sequence[str], *options: object) -> list[list[str]]:
    printed = deskhand(work, kind, "search", "-", "--limit", 12, *options, lines=questions)
    return [[hit["id"] for hit in json.loads(line)] for line in printed.rstrip("\n").split("\n")]


def memories(data: Any, work: Path) -> Ranked:
    found: list[list[str]] = []
    for conversation in data["conversations"]:
        user = conversation["id"]
        deskhand(work, "memory", "import", "-", "--user", user, lines=map(_as_memory, conversation["turns"]))
        found += search(work, "memory", [each["question"] for each in conversation["questions"]], "--user", user)
    return found, [each["evidence"] for conversation in data["conversations"] for each in conversation["questions"]]


def _as_memory(turn: dict[str, Any]) -> str:
    at = datetime.strptime(turn["date"], "%I:%M %p on %d %B, %Y").isoformat()
    text = f"{turn['text']} {turn['image_caption'] or ''}"
    return json.dumps({key: turn[key] for key in ("id", "speaker", "session")} | {"text": text, "at": at})


def notes(data: Any, work: Path) -> Ranked:
    (library := work / "library").mkdir(exist_ok=True)
    for paragraph in data["paragraphs"]:
        (library / f"{paragraph['id']}.md").write_text(paragraph["text"], encoding="utf-8")
    deskhand(work, "index", "--library", library)
    found = search(work, "notes", [each["question"] for each in data["questions"]], "--library", library)
    return found, [[f"{name}.md" for name in each["evidence"]] for each in data["questions"]]


def tools(data: Any, work: Path) -> Ranked:
    (work / "pool.py").write_text(_TOOLS)
    (work / "pool.json").write_text(json.dumps(data["tools"]))
    desk = {"sources": [{"python": str(work / "pool.py")}], "tools": [each["name"] for each in data["tools"]]}
    (work / "home" / "deskhand.yaml").write_text(json.dumps({"desks": {"pool": desk}}))
    found = search(work, "tools", [each["query"] for each in data["queries"]], "--desk", "pool")
    return found, [[each["gold"]] for each in data["queries"]]


SETS: dict[str, Callable[[Any, Path], Ranked]] = {
    "memory-locomo": memories,
    "retrieval-zh-cmrc": notes,
    "tools-live": tools,
}


def measure(name: str, data: Path, work: Path) -> dict[int, float]:
    """Recall at each depth: the mean share of a question's right ids that are found."""
    (work / "home").mkdir(parents=True, exist_ok=True)
    found, right = SETS[name](json.loads(gzip.decompress((data / f"{name}.json.gz").read_bytes())), work.resolve())
    pairs = list(zip(found, right, strict=True))
    return {k: mean(mean(each in ids[:k] for each in wanted) for ids, wanted in pairs) for k in (1, 5, 10, 12)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", choices=SETS, nargs="+", default=list(SETS))
    args = parser.parse_args()
    for name in args.only:
        recalls = measure(name, args.data, args.work)
        print(name, *(f"recall@{depth} {recall:.3f}" for depth, recall in recalls.items()), sep="  ", flush=True)


if __name__ == "__main__":
    main()
