"""How many calls and tokens `deskhand organize` spends on a scripted model. It says nothing of quality."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from evals.bench.note_sets import read_set, unpack
from evals.bench.support.processes import DESKHAND, clean_environment
from evals.scripted import MODEL, ScriptedEndpoint, Turn, says
from provider.messages import Json, estimate_tokens


def answer_batch(request: Json, **fields: object) -> Turn:
    """An entry for each note or pair of a batch. `fields` replaces what is said in them."""
    batch = json.loads(request["messages"][1]["content"])
    labels = [{"id": note["id"], "summary": f"On {note['title']}."} for note in batch.get("notes", ())]
    drafts = [{"id": pair["id"], "text": f"{pair['newer']}\n{pair['older']}"} for pair in batch.get("pairs", ())]
    return says(json.dumps({"entries": [entry | fields for entry in labels + drafts]}, ensure_ascii=False))


def prompt_tokens(request: Json) -> int:
    return estimate_tokens("".join(message["content"] for message in request["messages"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes_set", type=Path)
    parser.add_argument("--window", type=int, default=32_768)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ScriptedEndpoint() as model:
        model.always(answer_batch)
        unpack(read_set(args.notes_set), Path(scratch))
        endpoint = {"model": MODEL, "base_url": model.url, "context_window": args.window}
        Path(scratch, "deskhand.yaml").write_text(json.dumps({"endpoint": endpoint}), encoding="utf-8")
        command = [DESKHAND, "organize", "inbox", "--library", "library", "--use-model", "--dry-run", "--json"]
        report = json.loads(subprocess.check_output(command, cwd=scratch, env=clean_environment(Path(scratch))))
    notes, sizes = len(report["items"]), [prompt_tokens(request) for request in model.requests]
    print(report["answer"])
    print(f"{len(sizes)} calls for {notes} notes: {len(sizes) / notes:.3f} a note")
    print(f"{sum(sizes):,} estimated tokens sent; the largest prompt has {max(sizes):,}")


if __name__ == "__main__":
    main()
