"""Score the claim checker on recorded support episodes: python -m evals.claims --data FOLDER

No sentence is labelled. The answer that follows a successful write nearly always reports it, so it should be flagged
once the writes are taken out of the record. Any flag on the true record counts as a false alarm.
"""

import argparse
import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from nodes.model.grounding.claims import CompletedCall, unbacked_claims
from provider.messages import Json

_READS = ("get_", "find_", "list_", "search_", "calculate", "think")
_OTHER_WRITE = CompletedCall("merge_notes", "Merge two notes into one.", "ok", writes=True)


def answers_in(episode: Json, descriptions: dict[str, str]) -> Iterator[tuple[str, list[CompletedCall], int]]:
    """Each answer, the completed calls before it, and how many of those came before the previous answer."""
    names: dict[str, str] = {}
    done: list[CompletedCall] = []
    earlier = 0
    for message in episode["messages"]:
        content = message.get("content") or ""
        if message.get("tool_calls"):
            names |= {call["id"]: call["name"] for call in message["tool_calls"]}
        elif message["role"] == "tool" and not content.startswith("Error"):
            name = names[message["tool_call_id"]]
            done.append(CompletedCall(name, descriptions.get(name, ""), content, writes=not name.startswith(_READS)))
        elif message["role"] == "assistant" and content:
            yield _spoken(content), list(done), earlier
            earlier = len(done)


def _spoken(content: str) -> str:
    """Some recorded models think aloud first or wrap their words in JSON. The checker is given only the words."""
    content = content.rpartition("</think>")[2]
    with suppress(ValueError, AttributeError):
        return "\n".join(value for value in json.loads(content).values() if isinstance(value, str))
    return content


def score(episodes: list[Json], descriptions: dict[str, str]) -> tuple[Counter[str], list[str]]:
    counts, mistakes = Counter(episodes=len(episodes)), []
    for episode in episodes:
        for answer, done, earlier in answers_in(episode, descriptions):
            alarms = unbacked_claims(answer, done)
            counts.update(answers=1, false_alarms=bool(alarms))
            mistakes += [f"false alarm: {sentence}" for sentence in alarms]
            if any(call.writes for call in done[earlier:]):
                reads = [call for call in done if not call.writes]
                caught = bool(unbacked_claims(answer, reads))
                counts.update(
                    answers_after_a_write=1,
                    caught_without_writes=caught,
                    caught_with_another_kind_of_write=bool(unbacked_claims(answer, [*reads, _OTHER_WRITE])),
                )
                mistakes += [] if caught else [f"missed: {answer[:200]!r}"]
    return counts, mistakes


def split_of(episode: Json) -> str:
    """By customer, since several models ran the same task."""
    return "held-out" if zlib.crc32(episode["user_id"].encode()) % 2 else "development"


def _read(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds support-episodes and retail-shop (.json.gz)")
    parser.add_argument("--split", choices=["development", "held-out"], default="held-out")
    parser.add_argument("--mistakes", action="store_true", help="list each miss and false alarm")
    args = parser.parse_args()
    episodes = [
        each for each in _read(args.data / "support-episodes.json.gz")["episodes"] if split_of(each) == args.split
    ]
    descriptions = {tool["name"]: tool["description"] for tool in _read(args.data / "retail-shop.json.gz")["tools"]}
    counts, mistakes = score(episodes, descriptions)
    print(*(mistakes if args.mistakes else []), json.dumps(counts, indent=1), sep="\n")


if __name__ == "__main__":
    main()
