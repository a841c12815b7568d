"""A goal that asked for a change and made none does not end as a plain `done`."""

import pytest

from evals.scripted import calls, says
from tests.support.memory import configure
from tests.support.ops import set_up_ops


@pytest.fixture(autouse=True)
def ops(desk):
    set_up_ops(desk)


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ("Send Ann the order", "unchanged"),
        ("Could you send it to Ann?", "unchanged"),
        ("把订单发送给安妮", "unchanged"),
        ("Did you send it to Ann?", None),
        ("Look up order A1", None),
        ("订单 A1 到哪了？", None),
    ],
)
def test_the_goal_says_whether_a_change_was_asked_for(desk, model, goal, reason):
    model.script(calls("get_order", order="A1"), says("It is on its way."))
    report = desk.ask(goal)
    assert (report.status, report.reason) == ("done", reason)


@pytest.mark.parametrize(("approve", "reason"), [(True, None), (False, "unchanged")])
def test_a_write_that_was_tried_counts_only_if_it_ran(desk, model, approve, reason):
    model.script(calls("send_mail", to="ann"), says("OK."))
    (approval,) = desk.ask("Tell Ann").approvals
    (desk.approve if approve else desk.reject)(approval.id)
    assert desk.ledger.runs.get(approval.run).reason == reason


def test_a_dry_run_is_not_meant_to_change_anything(desk, model):
    model.script(calls("send_mail", to="ann"), says("OK."))
    assert desk.ask("Send it to Ann", dry_run=True).reason is None


def test_organising_that_moved_nothing_is_unchanged(desk, model):
    configure(desk)
    desk.drop({"tea.md": "# Tea\n\nSteep it."})
    model.script(says("Which notes do you mean?"))
    assert desk.ask("Organise my inbox").reason == "unchanged"
