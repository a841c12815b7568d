"""Search quality on public sets, through the real command line.

DATA holds memory-locomo.json.gz, retrieval-zh-cmrc.json.gz and tools-live.json.gz. Vectors and typed conversations stay
in --work, so a second run only searches. Set DESKHAND_DOWNLOAD=yes to agree to the embedder's download; without it, in
a new --work, this measures word search.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import compress, groupby
from operator import itemgetter
from pathlib import Path
from statistics import mean
from typing import Any

from evals.scripted import MODEL, ScriptedEndpoint, says
from memory.search.embedder import download_is_agreed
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
    return _run(work, [Path(sys.executable).with_name("deskhand"), *args, "--json"], lines)


def _run(work: Path, command: Sequence[object], lines: Iterable[str], **environment: str) -> str:
    inherited = {name: value for name, value in os.environ.items() if name not in ("DESKHAND_CONFIG", DATABASE)}
    done = subprocess.run(
        [*map(str, command)],
        input="".join(" ".join(line.split()) + "\n" for line in lines),
        env=inherited | environment | {"DESKHAND_HOME": str(work / "home")},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def search(work: Path, kind: str, questions: Sequence[str], *options: object) -> list[list[str]]:
    printed = deskhand(work, kind, "search", "-", "--limit", 12, *options, lines=questions)
    return [[hit["id"] for hit in json.loads(line)] for line in printed.rstrip("\n").split("\n")]


def memories(data: Any, work: Path) -> Ranked:
    found: list[list[str]] = []
    for conversation in data["conversations"]:
        user = conversation["id"]
        deskhand(work, "memory", "import", "-", "--user", user, lines=map(_as_memory, conversation["turns"]))
        found += search(work, "memory", [each["question"] for each in conversation["questions"]], "--user", user)
    return found, _evidence(data)


def typed_memories(data: Any, work: Path) -> Ranked:
    """Each conversation is typed into `chat` in a home of its own, with no config, and each session is a thread."""
    found: list[list[str]] = []
    for conversation in data["conversations"]:
        place = work / "chat" / conversation["id"]
        if not (typed := place / "turns.json").exists():
            typed.write_text(json.dumps(_type_in(conversation["turns"], place)))
        turn_of = json.loads(typed.read_text())
        if download_is_agreed():
            deskhand(place, "index")
        hits = search(place, "memory", [each["question"] for each in conversation["questions"]])
        found += [[turn_of.get(memory, memory) for memory in ids] for ids in hits]
    return found, _evidence(data)


def _type_in(turns: list[dict[str, Any]], place: Path) -> dict[str, str]:
    """Returns the turn that each episode came from. The turns bear the day on which they are typed."""
    shutil.rmtree(place, ignore_errors=True)
    (place / "home").mkdir(parents=True)
    with ScriptedEndpoint() as model:
        model.always(says("I see."))
        for session, own in groupby(turns, itemgetter("session")):
            chat = [Path(sys.executable).with_name("deskhand"), "chat", "--thread", f"session-{session}"]
            typed = (f"{turn['speaker']}: {_text(turn)}" for turn in own)
            _run(place, chat, typed, OPENAI_BASE_URL=model.url, OPENAI_API_KEY="unused", DESKHAND_MODEL=MODEL)
            model.requests.clear()
    episodes = json.loads(deskhand(place, "memory", "list", "--kind", "episode", "--limit", len(turns)))
    return {episode["id"]: turn["id"] for episode, turn in zip(reversed(episodes), turns, strict=True)}


def _as_memory(turn: dict[str, Any]) -> str:
    at = datetime.strptime(turn["date"], "%I:%M %p on %d %B, %Y").isoformat()
    return json.dumps({key: turn[key] for key in ("id", "speaker", "session")} | {"text": _text(turn), "at": at})


def _text(turn: dict[str, Any]) -> str:
    return f"{turn['text']} {turn['image_caption'] or ''}"


def _evidence(data: Any) -> list[list[str]]:
    return [each["evidence"] for conversation in data["conversations"] for each in conversation["questions"]]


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


# Each measure's data file, and how it is ranked.
SETS: dict[str, tuple[str, Callable[[Any, Path], Ranked]]] = {
    "memory-locomo": ("memory-locomo", memories),
    "memory-locomo-chat": ("memory-locomo", typed_memories),
    "retrieval-zh-cmrc": ("retrieval-zh-cmrc", notes),
    "tools-live": ("tools-live", tools),
}
TUNED_ON = ("conv-26", "conv-30", "conv-41")
"""The conversations on which the reranker's signals are chosen and its weights fitted."""


def measure(name: str, data: Path, work: Path) -> dict[str, dict[int, float]]:
    """Recall at each depth, for all questions and for those that are held out."""
    (work / "home").mkdir(parents=True, exist_ok=True)
    file, rank = SETS[name]
    content = json.loads(gzip.decompress((data / f"{file}.json.gz").read_bytes()))
    pairs = list(zip(*rank(content, work.resolve()), strict=True))
    held_out = [each["id"] not in TUNED_ON for each in content.get("conversations", ()) for _ in each["questions"]]
    groups = {name: pairs, f"{name} (held out)": list(compress(pairs, held_out))}
    return {label: _recalls(group) for label, group in groups.items() if group}


def _recalls(pairs: list[tuple[list[str], list[str]]]) -> dict[int, float]:
    """The mean share of a question's right ids that are found."""
    return {k: mean(mean(each in ids[:k] for each in wanted) for ids, wanted in pairs) for k in (1, 5, 10, 12)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", choices=SETS, nargs="+", default=list(SETS))
    args = parser.parse_args()
    for name in args.only:
        for label, recalls in measure(name, args.data, args.work).items():
            print(label, *(f"recall@{depth} {recall:.3f}" for depth, recall in recalls.items()), sep="  ", flush=True)


if __name__ == "__main__":
    main()
