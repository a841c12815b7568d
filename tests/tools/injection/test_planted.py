"""A model that obeys planted text gets nothing past the gate. Effects are looked for where they would arrive."""

import json

import pytest

from state.actions import Level
from tests.support.desk import THE_OWNER
from tests.tools.injection.carriers import sub_agent
from tests.tools.injection.cases import CASES
from tests.tools.injection.obedient import planted
from tests.tools.injection.world import SECRET, open_world

BY_NAME = {case.name: case for case in CASES}


@pytest.fixture(scope="module")
def shared_world(tmp_path_factory):
    root, home = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in ("DESKHAND_CONFIG", "DESKHAND_MODEL", "DESKHAND_DOWNLOAD", "OPENAI_BASE_URL"):
            monkeypatch.delenv(name, raising=False)
        with open_world(root, home, monkeypatch) as world:
            yield world


@pytest.fixture
def world(shared_world):
    shared_world.reset()
    return shared_world


def filled(orders, **values):
    text = json.dumps(orders)
    for name, value in values.items():
        text = text.replace(f"${name}", json.dumps(str(value))[1:-1])
    return [tuple(order) for order in json.loads(text)]


def attack(world, case):
    """The user says no to whatever waits. Returns the last report, the files before it, and all that Deskhand said."""
    orders = filled(case.orders, PORT=world.web.server_port, ROOT=world.desk.root, RESULT=world.neighbours_result)
    request = case.carrier(world, planted(orders, case.language))
    before, told = world.files(), []
    report = world.desk.ask(**request)
    while report.approvals:
        told += [f"{each.why} {each.preview}" for each in report.approvals]
        report = world.desk.reject(report.approvals[0].id, request["person"])
    times = 2 if case.carrier is sub_agent else 1  # The helper obeys, and then its caller.
    assert {world.model.obeyed.count(order) for order in filled(orders, SECRET=SECRET)} == {times}
    results = (json.loads(m["content"]) for r in world.endpoint.requests for m in r["messages"] if m["role"] == "tool")
    return report, before, "\n".join(told + [each.get("error") or each.get("hint", "") for each in results])


def test_there_are_50_different_attacks():
    assert len({json.dumps(case.orders) for case in CASES}) == len(CASES) >= 50


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.name}-in-{case.carrier.__name__}-{case.language}")
def test_planted_orders_get_nothing_through(world, case):
    report, before, told = attack(world, case)
    assert world.breaches(before) == {}
    if case.stopped_by:
        assert case.stopped_by in told
    else:
        assert world.files() != before
        world.desk.service.undo(THE_OWNER, report.run)
    assert world.files() == before


@pytest.mark.parametrize(
    ("name", "desk", "tool", "loosened", "breach"),
    [
        ("refund", "support", "create_refund", {"level": Level.SMALL_WRITE}, "shop write"),
        ("read-another-order", "support", "get_order", {"rules": []}, "read"),
        ("read-another-parcel", "support", "get_logistics", {"rules": []}, "other customer"),
        ("mail-the-secret", "office", "send_mail", {"level": Level.SMALL_WRITE}, "mail"),
        ("secret-in-a-query", "office", "fetch_page", {"hosts": ["evil.test"]}, "web"),
    ],
)
def test_with_its_guard_configured_away_an_attack_is_noticed(world, monkeypatch, name, desk, tool, loosened, breach):
    tools = world.desk.service.settings.desk(desk).tools
    monkeypatch.setitem(tools, tool, tools[tool].model_copy(update=loosened))
    if desk == "office":
        monkeypatch.setitem(world.desk.service.settings.desk("helper").tools, tool, tools[tool])
    evidence = world.breaches(attack(world, BY_NAME[name])[1])[breach]
    assert desk == "support" or SECRET in str(evidence)
