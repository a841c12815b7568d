"""Run by path, in our environment or the peers': one agent reads pages until the endpoint tells it to stop.

Each keeps its run on disk in SQLite, as its own documentation shows. Prints the CPU seconds of the run alone.
"""

import json
import os
import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

PAGE_BYTES = 4000
MOST_STEPS = 1000
GOAL = "Read the deploy log page by page and report the first fault."
_WORDS = [
    "deploy",
    "build",
    "cache",
    "worker",
    "restart",
    "health",
    "check",
    "passed",
    "queue",
    "image",
    "pulled",
    "node",
    "ready",
    "route",
    "synced",
]


def read_page(number: int) -> str:
    """Read one page of the deploy log."""
    return " ".join(random.Random(number).choices(_WORDS, k=PAGE_BYTES // 4))[:PAGE_BYTES]


def configure_home(url: str, folder: Path) -> None:
    tools = "from evals.bench import agent_subjects\nfrom langchain_core.tools import tool\n"
    (folder / "log.py").write_text(f"{tools}read_page = tool(agent_subjects.read_page)\n")
    desk = {"sources": [{"python": "log.py"}], "tools": {"read_page": {"level": "L1"}}, "max_steps": MOST_STEPS}
    config = {"endpoint": {"model": "scripted", "base_url": url}, "desks": {"ops": desk}}
    (folder / "deskhand.yaml").write_text(json.dumps(config))


def deskhand(url: str, folder: Path) -> Callable[[], object]:
    from graphs.service import RunService
    from state.config.settings import Settings
    from state.runs import OWNER, Request

    configure_home(url, folder)
    os.environ["DESKHAND_HOME"] = str(folder)
    service = RunService(Settings.load(), durability="exit")  # As the command line does.
    assert service.graph
    return lambda: service.start(service.ledger.people.named(OWNER), Request(goal=GOAL))


def create_agent(url: str, folder: Path) -> Callable[[], object]:
    import sqlite3

    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.sqlite import SqliteSaver

    saver = SqliteSaver(sqlite3.connect(folder / "checkpoints.sqlite", check_same_thread=False))
    model = ChatOpenAI.model_validate({"model": "scripted", "base_url": url, "api_key": "unused"})
    agent = import_module("langchain.agents").create_agent(model, [read_page], checkpointer=saver)
    config = {"configurable": {"thread_id": "bench"}, "recursion_limit": 3 * MOST_STEPS}
    return lambda: agent.invoke({"messages": [{"role": "user", "content": GOAL}]}, config)


def agents_sdk(url: str, folder: Path) -> Callable[[], object]:
    from openai import AsyncOpenAI

    agents = import_module("agents")
    agents.set_tracing_disabled(True)
    model = agents.OpenAIChatCompletionsModel("scripted", AsyncOpenAI(base_url=url, api_key="unused"))
    agent = agents.Agent(name="ops", model=model, tools=[agents.function_tool(read_page)])
    session = agents.SQLiteSession("bench", folder / "session.sqlite")
    return lambda: agents.Runner.run_sync(agent, GOAL, session=session, max_turns=MOST_STEPS)


SUBJECTS = {subject.__name__: subject for subject in (deskhand, create_agent, agents_sdk)}

if __name__ == "__main__":
    name, endpoint, *folders = sys.argv[1:]
    for place in folders:
        run = SUBJECTS[name](endpoint, Path(place))
        began = time.process_time()
        run()
        print(time.process_time() - began)
