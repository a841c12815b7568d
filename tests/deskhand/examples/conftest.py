import pytest

from tests.support.shop import open_shop


@pytest.fixture
def shop(home, monkeypatch):
    with open_shop(home, monkeypatch) as shop:
        yield shop
