"""A case's accepted transcript, kept in `recorded/` beside it, and the first place where another departs from it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import unified_diff
from itertools import zip_longest
from pathlib import Path
from textwrap import indent

from pydantic import BaseModel

from evals.harness.case import Case
from evals.harness.transcript import TranscriptLine
from state.config.settings import fingerprint
from state.i18n import msg

_SHARED = ("instructions", "tools")  # The same for many cases, so each text is stored once.
_HEADING = re.compile(r"^run ([\d.]+), step (\d+): (\w+)(?: in (shared/\w+\.txt))?$", re.MULTILINE)
_DRIFTS = {"instructions": "prompt", "request": "prompt", "verdict": "decision", "end": "decision"}
MOST_DIFF_LINES = 30
AROUND = 60


class Drift(BaseModel):
    """The first difference between a transcript and its snapshot."""

    run: str
    step: int
    kind: str  # prompt, tools, decision or result.
    diff: str

    def __str__(self) -> str:
        return msg("Drift in the {kind} at step {step} of run {run}", kind=self.kind, step=self.step, run=self.run)


def snapshot_path(case: Case) -> Path:
    return case.path.parent / "recorded" / f"{case.name}.txt"


def read_snapshot(case: Case) -> list[TranscriptLine] | None:
    path = snapshot_path(case)
    if not path.is_file():
        return None
    parts = _HEADING.split(_text(path))[1:]
    lines = []
    for run, step, kind, shared, body in zip(*[iter(parts)] * 5, strict=True):
        text = _text(path.parent / shared) if shared else re.sub(r"(?m)^  ", "", body)
        lines.append(TranscriptLine(run, int(step), kind, text.strip()))
    return lines


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else f"({path.name} is missing)"


def write_snapshot(case: Case, lines: Sequence[TranscriptLine]) -> None:
    path, blocks = snapshot_path(case), []
    (path.parent / "shared").mkdir(parents=True, exist_ok=True)
    for line in lines:
        heading = f"run {line.run}, step {line.step}: {line.kind}"
        if line.kind in _SHARED:
            shared = f"shared/{fingerprint(line.text)[:12]}.txt"
            (path.parent / shared).write_bytes(f"{line.text}\n".encode())
            blocks.append(f"{heading} in {shared}\n")
        else:
            blocks.append(f"{heading}\n{indent(line.text, '  ')}\n")
    path.write_bytes("".join(blocks).encode())
    _drop_unused(path.parent)


def _drop_unused(folder: Path) -> None:
    used = {heading[4] for each in folder.glob("*.txt") for heading in _HEADING.finditer(_text(each))}
    for text in (folder / "shared").glob("?" * 12 + ".txt"):
        if f"shared/{text.name}" not in used:
            text.unlink()


def first_drift(recorded: Sequence[TranscriptLine], now: Sequence[TranscriptLine]) -> Drift | None:
    for was, new in zip_longest(recorded, now):
        if was != new:
            place = new or was
            before, after = _spelt(was, new), _spelt(new, was)
            changed = list(unified_diff(before, after, n=0, lineterm=""))[2:]
            diff = _focused([line for line in changed if not line.startswith("@@")])[:MOST_DIFF_LINES]
            kind = _DRIFTS.get(place.kind, place.kind)
            return Drift(run=place.run, step=place.step, kind=kind, diff="\n".join(diff))
    return None


def _spelt(line: TranscriptLine | None, other: TranscriptLine | None) -> list[str]:
    if line is None:
        return []
    alike = other is not None and replace(other, text=line.text) == line
    return [f"{line.kind}, at step {line.step} of run {line.run}:"] * (not alike) + line.text.splitlines()


def _focused(diff: list[str]) -> list[str]:
    """A result is one long line, so show only where it starts to differ."""
    if len(diff) != 2:
        return [line[: AROUND * 5] for line in diff]
    same = next((at for at, pair in enumerate(zip(diff[0][1:], diff[1][1:], strict=False)) if len(set(pair)) > 1), 0)
    start = max(same - AROUND, 0)
    return [line[0] + "…" * bool(start) + line[1 + start :][: AROUND * 5] for line in diff]
