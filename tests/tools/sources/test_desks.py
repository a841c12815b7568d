"""Groups, wrong configs, `tools list` and `doctor`."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from deskhand.cli import app
from evals.scripted import calls, fails, says
from state.errors import UsageError
from tests.support.calls import data, toolbox, use
from tools.sources.descriptions import weak_descriptions

READS = '''
from langchain_core.tools import tool

@tool
def orders(number: int) -> dict:
    """Read an order by its number."""
    return {"number": number, "card": "4111"}

@tool
def wages(name: str) -> dict:
    """Wages."""
    return {"name": name}
'''
GROUPED = """
desks:
  ops:
    sources:
      - python: reads.py
      - {group: look_up, scopes: {order: orders, wage: wages}}
    tools:
      orders: {level: L1, fields: [number], rate_limit: 2/hour}
      wages: {level: L1, roles: [owner]}
"""


def command(*args, code=0):
    result = CliRunner().invoke(app, args, catch_exceptions=False)
    assert result.exit_code == code
    return result.stdout


def test_a_group_keeps_each_members_policy(desk):
    desk.configure(GROUPED, reads=READS)
    assert data(use(desk, "look_up", scope="order", number="7", name=None)) == {"number": 7}
    assert data(use(desk, "look_up", scope="wage", name="Al")) == {"name": "Al"}
    assert "needs the role owner" in use(desk, "look_up", "guest", scope="wage", name="Al").why
    assert "rate limit" in use(desk, "look_up", scope="order", number=8).remark
    assert use(desk, "orders", number=8).kind == use(desk, "look_up", scope="order", name="Al").kind == "invalid"
    offered = toolbox(desk, "guest").specs[0]
    assert offered.name == "look_up" and "wage" not in offered.model_dump_json().lower()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("python:", "pyton:", r"sources.0: a source has exactly one of .* Did you mean python\?$"),
        ("- python: reads.py", "- reads.py", "sources.0: a source has exactly one of"),
        ("- python: reads.py", "- {sql: a.db, max_row: 1}", r"sources.0: max_row is not a known key. Did you mean"),
        ("- python: reads.py", "- {sql: a.db, max_rows: 0}", "sources.0.max_rows: Input should be greater than 0"),
        ("- python: reads.py", "- {mcp: x, oauth: {client_id: a}}", "sources.0.oauth.token_url is missing"),
        ("reads.py", "raeds.py", "sources.0.python: there is no file"),
        ("- {group", "- python: reads.py\n      - {group", "tools.orders: .*sources.0 and .*sources.1 both have it"),
        ("reads.py", "reads.py\n        prefix: x_", r"tools.orders: there is no such tool. Did you mean x_orders\?"),
        ("wages: {level: L1", "wages: {level: L3", "scopes.wage: wages must be an L1 read"),
        ("roles:", "approvers:", "scopes.wage: wages has approvers"),
        ("wage: wages", "wage: orders", "scopes.wage: list orders under tools, and in only one scope"),
        ("[owner]", "owner", "tools.wages.roles should be a list"),
    ],
)
def test_a_wrong_config_names_the_file_the_key_and_the_fix(desk, old, new, message):
    desk.configure(GROUPED.replace(old, new), reads=READS)
    with pytest.raises(UsageError, match=f"deskhand.yaml: desks.ops.*{message}"):
        toolbox(desk)


def test_another_desks_sources_are_left_alone(desk):
    desk.configure("desks: {ops: {sources: [{mcp: '${UNSET}'}, {openapi: none.yaml}]}}")
    script = """
import sys
from deskhand.cli.admin.tools import Session, toolbox_of
toolbox_of(Session(), "notes")
print(sorted({"mcp", "langchain_community", "jsonschema", "httpx2", "simpleeval"} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_tools_list(desk):
    tools = "{orders: {level: L1}, wages: {level: L4}, calculator: }"
    desk.configure(f"desks: {{ops: {{sources: [python: reads.py], tools: {tools}}}}}", reads=READS)
    listed = json.loads(command("tools", "list", "--desk", "ops", "--json"))
    assert "Read an order by its number." in command("tools", "list")
    assert [(each["id"], each["verdict"], each["source"]) for each in listed] == [
        ("orders", "runs", "python"),
        ("wages", "refused", "python"),
        ("calculator", "waits", "built-in"),
    ]


def test_doctor(desk, model):
    good = "ops: {sources: [python: reads.py], tools: [orders, wages]}"
    desk.configure(f"desks: {{{good}}}", reads=READS)
    model.script(says("OK"), calls("get_weather", city="Oslo"), says("Rain."))
    shown = command("doctor")
    assert "warning desk ops: wages has a thin" in shown and "takes the key and calls tools" in shown
    desk.configure(f"desks: {{{good}, shop: {{sources: [sql: reads.py]}}}}")
    model.script(fails(401))
    report = json.loads(command("doctor", "--json", code=1))
    errors = {each["id"]: each["message"] for each in report["checks"] if each["status"] == "error"}
    assert not report["ok"] and "not a database" in errors["desk shop"] and "OPENAI_API_KEY" in errors["model scripted"]


def test_thin_and_look_alike_descriptions():
    found = weak_descriptions(
        {
            "a": "查订单",
            "b": "按订单号查询物流进度和预计送达时间",
            "c": "Search the orders of a customer by date.",
            "d": "Search the orders of a customer by the date",
            "e": "Cancel an order that has not shipped.",
        }
    )
    assert [each.split(" ha")[0] for each in found] == ["a", "c and d"]
