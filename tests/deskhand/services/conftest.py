import pytest

from evals.scripted import calls
from tests.support.ops import set_up_ops


@pytest.fixture
def mail(desk, model):
    """The id of an e-mail that waits for the owner's yes. Deskhand has stopped."""
    set_up_ops(desk)
    model.script(calls("send_mail", to="kim@example.org"))
    (waiting,) = desk.ask("Write to kim@example.org", "t", desk="ops").approvals
    desk.stop()
    return waiting.id
