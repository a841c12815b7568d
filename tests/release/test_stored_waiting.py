"""What a released version left waiting is migrated whole, and is then as safe as what this one proposes."""

import sqlite3
from contextlib import closing

import pytest

from evals.scripted import says
from tests.release.stored_home import unpack
from tests.release.stored_waiting import GONE, WAITING
from tests.support.desk import Desk
from tests.support.ops import effects
from tests.support.store import CUSTOMER, SUPERVISOR, refunds


@pytest.fixture(params=sorted(WAITING.iterdir()), ids=lambda path: path.stem)
def stored(request, tmp_path, monkeypatch, model):
    desk = Desk(tmp_path, tmp_path / "home")
    unpack(request.param, tmp_path)
    monkeypatch.setenv("DESKHAND_HOME", str(desk.home))
    model.always(says("Noted."))
    return desk


def rows(desk):
    with closing(sqlite3.connect(desk.home / "ledger.sqlite")) as db:
        db.row_factory = sqlite3.Row
        tables = [row["name"] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: [dict(row) for row in db.execute(f"SELECT * FROM {table}")] for table in tables}


def test_every_row_survives_the_migration(stored):
    before = rows(stored)
    assert stored.ledger.people.named(SUPERVISOR.name) == SUPERVISOR
    after = rows(stored)
    assert before.pop("alembic_version") != after["alembic_version"]
    for table, old in before.items():
        assert all(each.items() <= new.items() for each, new in zip(old, after[table], strict=True)), table


def test_a_yes_to_one_of_two_refunds_withdraws_the_other(stored):
    old, new = stored.service.approvals(CUSTOMER)
    assert new.rivals == [old.id]
    assert stored.approve(new.id, CUSTOMER).status == "done"
    assert (refunds(stored), stored.service.approvals(CUSTOMER)) == ([500], [])


def test_a_user_removed_earlier_draws_the_warning_and_their_turn_keeps_its_order(stored):
    (large,) = stored.service.approvals(SUPERVISOR)
    assert f"{GONE.name} asked for this, and has since been removed" in large.why
    assert stored.reject(large.id, SUPERVISOR).status == "done"
    assert (stored.service.approvals(GONE), effects(stored).count("refund")) == ([], 0)
