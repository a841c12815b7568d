import pytest

from evals.scripted import says


@pytest.fixture(autouse=True)
def answers_when_asked(model):
    model.always(says("Noted."))
