"""A thread is held only by someone who is still on its staff."""

import pytest

from deskhand.services.handover import HandoverService
from evals.scripted import says
from tests.support.store import AGENT, CUSTOMER, set_up_store


@pytest.fixture
def held(desk, model):
    set_up_store(desk, handover={"roles": ["support"]})
    model.script(says("Hello."))
    thread = desk.ask("Hi", "t", CUSTOMER).thread
    HandoverService(desk.service, AGENT, thread).take_over()
    return thread


@pytest.mark.parametrize("leave", ["removed", "removed and added again", "another role", "role dropped from the desk"])
def test_the_model_answers_again_once_the_holder_has_left(desk, model, held, leave):
    if leave.startswith("removed"):
        desk.ledger.people.remove(AGENT.name)
    if leave == "removed and added again":
        desk.ledger.people.set_roles(AGENT.name, AGENT.roles)
    if leave == "another role":
        desk.ledger.people.set_roles(AGENT.name, ["sales"])
    if leave == "role dropped from the desk":
        set_up_store(desk, handover={"roles": ["care"]})
    model.script(says("I am here."))
    assert desk.ask("Anyone?", "t", CUSTOMER).answer == "I am here."


def test_what_waited_for_a_removed_holder_is_left_to_the_other_staff(desk, held):
    asked = desk.ask("Anyone?", "t", CUSTOMER)
    desk.ledger.people.remove(AGENT.name)
    desk.ledger.people.set_roles("a2", AGENT.roles)
    HandoverService(desk.service, desk.ledger.people.named("a2"), held).say("Yes.")
    assert desk.service.report(CUSTOMER, asked.run).answer == "Yes."
