"""The one run service of a LangGraph server, which loads its app, hooks, graph and checkpointer separately."""

from functools import cache

from dotenv import load_dotenv
from langsmith.utils import get_env_var

from deskhand.environment import prepare_process
from graphs.service import RunService
from state.config.settings import Settings

GRAPH = "agent"


@cache
def service() -> RunService:
    load_dotenv(".env")  # The one beside langgraph.json. The real environment wins.
    prepare_process()
    get_env_var.cache_clear()  # type: ignore[attr-defined]  # The launcher has already asked whether tracing is on.
    return RunService(Settings.load())
