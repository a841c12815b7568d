"""Asks a model to mark a case that has been run."""

from pathlib import Path

from evals.harness.case import Case
from evals.harness.run_case import CaseRun
from evals.scoring.scores import Judgement
from provider.chat import Chat
from provider.messages import Message, compact_json
from state.model import ModelSettings
from state.text.prompts import read_prompt

LONGEST_PIECE = 1500
MOST_EVENTS = 80
MOST_FILES = 10


def judge(case: Case, case_run: CaseRun, model: ModelSettings) -> Judgement:
    lines = [line for line in case_run.transcript if line.kind not in ("instructions", "tools")]
    events = [f"{line.kind}: {line.text[:LONGEST_PIECE]}" for line in lines]
    if len(events) > MOST_EVENTS:
        events[MOST_EVENTS // 2 : -MOST_EVENTS // 2] = [f"({len(events) - MOST_EVENTS} more)"]
    files = {name: text[:LONGEST_PIECE] for name, text in list(case_run.changed_files.items())[:MOST_FILES]}
    answer = case_run.report.answer if case_run.report else ""
    record = {"purpose": case.about, "events": events, "last_answer": answer, "changed_files": files}
    instructions = read_prompt(Path(__file__).with_suffix(".md"))
    prompt = [Message(role="system", content=instructions), Message(role="user", content=compact_json(record))]
    return Chat(model).ask_json(prompt, Judgement)[0]
