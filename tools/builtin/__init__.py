"""Tools that any desk can list by name. Each imports its libraries only when it is called."""

from typing import Any

from state.config.desks import Desk, ToolPolicy
from tools.builtin.calculator import Calculator
from tools.builtin.clock import CurrentTime
from tools.builtin.fetch_page import FetchPage
from tools.builtin.wait import Wait
from tools.contract import Tool


def builtin_tools(desk: Desk) -> list[Tool[Any]]:
    fetching = desk.tools.get(FetchPage.name)
    waiting = desk.tools.get(Wait.name) or ToolPolicy()
    return [CurrentTime(), Calculator(), FetchPage(fetching.hosts if fetching else []), Wait(waiting.timeout)]
