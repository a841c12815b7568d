"""A desk with ids and amounts, and the replies of a model whose turns are constrained."""

import json

from evals.scripted import says

TOOLS = '''
from pathlib import Path
from langchain_core.tools import tool

LOANS = [{"loan_id": "L21", "title": "Dune", "due": "2031-05-01"}, {"loan_id": "L22", "title": "Emma"}]


def effect(*words):
    with (Path(__file__).parent / "effects.log").open("a") as log:
        print(*words, file=log)


@tool
def find_member(name: str, branch: str | None = None) -> list:
    """Find members by name."""
    return [{"member_id": "M3", "name": "Ann", "fine": 42.5}] if name in ("Ann", "安妮") and not branch else []


@tool
def list_loans(member_id: str) -> list:
    """List a member's loans."""
    return LOANS


@tool
def renew_loan(loan_id: str) -> str:
    """Extend a loan."""
    if loan_id not in ("L21", "L22"):
        raise ValueError(f"There is no loan {loan_id}")
    effect("renew", loan_id)
    return "renewed"


@tool
def waive_fine(member_id: str, amount: float) -> str:
    """Cancel a fine."""
    effect("waive", amount)
    return "waived"
'''
POLICY = {
    "find_member": {"level": "L1"},
    "list_loans": {"level": "L1"},
    "renew_loan": {"level": "L2"},
    "waive_fine": {},
}


def set_up_loans(desk, **options):
    ops = {"sources": [{"python": "loan_tools.py"}], "tools": POLICY, "retry_wait": 0, **options}
    desk.configure(json.dumps({"desks": {"ops": ops}}), loan_tools=TOOLS)


def intent(tool="none"):
    return says(json.dumps({"in_english": "Do it.", "tool": tool}))


def step(tool, **arguments):
    return says(json.dumps({"thought": "Next.", "tool": tool} | ({"arguments": arguments} if arguments else {})))


def offered(request):
    """The tools that a step's schema allows."""
    return [
        each["properties"]["tool"]["enum"][0] for each in request["response_format"]["json_schema"]["schema"]["anyOf"]
    ]


def last_words(request):
    return request["messages"][-1]["content"]
