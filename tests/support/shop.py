"""The example shop on loopback, with its support desk installed in the test's home."""

from contextlib import contextmanager

from deskhand.examples.shop import install
from deskhand.examples.shop.service import Shop
from state.config.edit import editing_config
from state.runs import Person
from tests.support import postgres

CUSTOMER, SUPERVISOR, SUPPORT = (Person(name=name, roles=roles) for name, roles in install.ROLES.items())


@contextmanager
def open_shop(home, monkeypatch):
    """The desk is the shipped one, but that it does not pause between retries."""
    with Shop(home / "shop.sqlite") as shop:
        install.install(home, shop, postgres.url_of(home))
        monkeypatch.setenv("SHOP_URL", shop.url)
        monkeypatch.setenv("SHOP_TOKEN", shop.token)
        with editing_config(home / "deskhand.yaml") as config:
            for policy in config["desks"]["support"]["tools"].values():
                policy["retry_waits"] = [0, 0, 0]
        yield shop


def rows(shop, table):
    with shop.transaction() as db:
        return [dict(row) for row in db.execute(f"SELECT * FROM {table}")]
