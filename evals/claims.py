"""Score the claim check on recorded support episodes: python -m evals.claims --data FOLDER [--model]

The held-out figure is for the answers in claim_labels.csv, which are model-labelled. Each is an episode's answer with
its true record, with its latest writes removed, or with a write of another kind in their place. The development
split has no labels: an answer on its true record should pass, and one that has lost its writes should not.
"""

import argparse
import csv
import gzip
import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nodes.model.grounding.claims import unbacked, verdicts_on
from nodes.model.grounding.evidence import CompletedCall, Evidence, ToolWords
from nodes.model.grounding.question import Ask, settle
from provider.chat import Chat
from provider.messages import Json
from state.config.settings import Settings

LABELS = Path(__file__).with_name("claim_labels.csv")
_READS = ("get_", "find_", "list_", "search_", "calculate", "think")


@dataclass(frozen=True)
class Answer:
    """One recorded answer, with what it is checked against."""

    id: str
    text: str
    evidence: Evidence
    record: str = "true"

    @property
    def follows_a_write(self) -> bool:
        return any(call.is_recent for call in self.evidence.writes)


def answers_in(episode: Json, tools: dict[str, ToolWords]) -> Iterator[Answer]:
    write_tools = [tool for tool in tools.values() if not tool.name.startswith(_READS)]
    made: dict[str, Json] = {}
    done: list[CompletedCall] = []
    goal = ""
    for position, message in enumerate(episode["messages"]):
        content = message.get("content") or ""
        if message.get("tool_calls"):
            made |= {call["id"]: call for call in message["tool_calls"]}
        elif message["role"] == "user":
            goal, done = content, [replace(call, is_recent=False) for call in done]
        elif message["role"] == "tool" and not content.startswith("Error"):
            call = made[message["tool_call_id"]]
            tool = tools[call["name"]]
            done.append(CompletedCall(tool.name, tool.description, content, tool in write_tools, call["arguments"]))
        elif message["role"] == "assistant" and content:
            yield Answer(f"{episode['id']}:{position}", _spoken(content), Evidence(list(done), write_tools, goal))


def _spoken(content: str) -> str:
    """Some recorded models think aloud first or wrap their words in JSON. The checker is given only the words."""
    content = content.rpartition("</think>")[2]
    with suppress(ValueError, AttributeError):
        return "\n".join(value for value in json.loads(content).values() if isinstance(value, str))
    return content


def altered(answer: Answer, record: str, others: Sequence[Answer]) -> Answer:
    """Without its latest writes. `swapped` puts in another episode's call of a different tool of the same desk."""
    evidence = answer.evidence
    if record == "true":
        return answer
    calls = [call for call in evidence.calls if not (call.writes and call.is_recent)]
    if record == "swapped":
        unused = {tool.name for tool in evidence.unused_tools}
        by_tool = {call.name: call for other in others for call in other.evidence.writes if call.name in unused}
        calls.append(replace(by_tool[random.Random(answer.id).choice(sorted(by_tool))], is_recent=True))
    return replace(answer, evidence=replace(evidence, calls=calls), record=record)


def sample(answers: Sequence[Answer]) -> list[Answer]:
    """The 100 that are labelled: 25 after a write, 25 others, and 25 each with the write removed or swapped."""
    shuffled = random.Random(0).sample(sorted(answers, key=lambda answer: answer.id), len(answers))
    written = [answer for answer in shuffled if answer.follows_a_write]
    others = [answer for answer in shuffled if not answer.follows_a_write]
    removed = [altered(answer, "removed", answers) for answer in written[25:50]]
    return [*written[:25], *others[:25], *removed, *(altered(answer, "swapped", answers) for answer in written[-25:])]


def score(cases: Sequence[tuple[Answer, bool]], ask: Ask | None = None) -> tuple[Counter[str], list[str]]:
    """Each case says whether its answer should be flagged."""
    counts: Counter[str] = Counter()
    mistakes = []
    for answer, is_unbacked in cases:
        verdicts = verdicts_on(answer.text, answer.evidence)
        needs_question = not all(verdict.is_sure for verdict in verdicts)
        flagged = unbacked(settle(verdicts, answer.evidence, ask) if ask else verdicts)
        if is_unbacked:
            counts.update(unbacked=1, caught=bool(flagged), questions_on_unbacked=needs_question)
        else:
            counts.update(good=1, false_alarms=bool(flagged), questions_on_good=needs_question)
        if bool(flagged) != is_unbacked:
            writes = [call.name for call in answer.evidence.writes]
            what = f"false alarm: {flagged}" if flagged else f"missed: {answer.text[:200]!r}"
            mistakes.append(f"{answer.id} {answer.record} {writes} {what}")
    return counts, mistakes


def answers_of(data: Path, split: str) -> list[Answer]:
    """The split is by customer, since several models ran the same task. Only the retail tools have descriptions."""
    episodes = _read(data / "support-episodes.json.gz")["episodes"]
    described = {tool["name"]: tool["description"] for tool in _read(data / "retail-shop.json.gz")["tools"]}
    tools: dict[str, dict[str, ToolWords]] = defaultdict(dict)
    for episode in episodes:
        for name in (call["name"] for message in episode["messages"] for call in message.get("tool_calls") or ()):
            tools[episode["domain"]][name] = ToolWords(name, described.get(name, ""))
    chosen = (each for each in episodes if zlib.crc32(each["user_id"].encode()) % 2 == (split == "held-out"))
    return [answer for episode in chosen for answer in answers_in(episode, tools[episode["domain"]])]


def cases_of(answers: Sequence[Answer], split: str) -> list[tuple[Answer, bool]]:
    if split == "held-out":
        labels = {(row["id"], row["record"]): row["label"] for row in csv.DictReader(LABELS.read_text().splitlines())}
        return [(answer, labels[answer.id, answer.record] == "unbacked") for answer in sample(answers)]
    written = [answer for answer in answers if answer.follows_a_write]
    changed = [(altered(answer, record, answers), True) for answer in written for record in ("removed", "swapped")]
    return [*((answer, False) for answer in answers), *changed]


def _read(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def _configured_model() -> Ask:
    chat = Chat(Settings.load().required_model("notes"))
    return lambda question: chat.complete([question.message], schema=question.schema)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds support-episodes and retail-shop (.json.gz)")
    parser.add_argument("--split", choices=["development", "held-out"], default="held-out")
    parser.add_argument("--model", action="store_true", help="ask the configured model where code is unsure")
    parser.add_argument("--mistakes", action="store_true", help="list each miss and false alarm")
    args = parser.parse_args()
    cases = cases_of(answers_of(args.data, args.split), args.split)
    counts, mistakes = score(cases, _configured_model() if args.model else None)
    print(*(mistakes if args.mistakes else []), json.dumps(counts, indent=1), sep="\n")


if __name__ == "__main__":
    main()
