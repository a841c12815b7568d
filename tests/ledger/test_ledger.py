import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from graphs.service import _config
from ledger.ledger import Ledger
from ledger.schema import metadata
from state.actions import ActionStatus
from state.config.settings import Settings
from state.errors import DeskhandError, NotAllowedError
from tests.support.desk import THE_OWNER, item
from tests.support.notes import INBOX


def test_the_migrations_build_the_declared_schema(desk):
    with desk.ledger.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_home_from_a_newer_version_is_refused(desk):
    desk.ledger.database.write(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(DeskhandError, match="newer Deskhand"):
        Ledger(Settings.load())


def test_what_is_in_the_home_is_private(desk):
    desk.drop(INBOX)
    desk.organize()
    assert [path.name for path in desk.home.iterdir() if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_an_action_moves_only_from_where_it_was_seen_and_only_forwards(desk):
    desk.drop(INBOX)
    report = desk.organize()
    run, seen = desk.ledger.runs.get(report.run), desk.ledger.actions.get(report.approvals[0].id)
    with pytest.raises(ValueError, match="waiting to started"):
        desk.ledger.actions.move(run, seen, ActionStatus.STARTED)
    assert desk.ledger.actions.move(run, seen, ActionStatus.REJECTED).status == "rejected"
    assert desk.ledger.actions.move(run, seen, ActionStatus.APPROVED) is None


def test_a_run_resumes_from_the_ledger_when_its_checkpoints_are_gone(desk):
    desk.drop(INBOX)
    report = desk.organize()
    desk.service.graph.checkpointer.delete_thread(report.thread)
    assert item(desk.approve(item(report, "revised.md").id), "revised.md").action == "merged"


def test_forged_state_cannot_borrow_another_thread_s_run(desk):
    desk.drop(INBOX)
    victim, own = desk.organize(), desk.organize()
    with desk.service.thread_locks.hold(own.thread), pytest.raises(NotAllowedError):
        desk.service.graph.invoke({"resume": victim.run}, _config(desk.service.run(THE_OWNER, own.run)))


def test_the_graph_refuses_to_run_without_the_thread_s_lock(desk):
    with pytest.raises(DeskhandError, match="not locked"):
        desk.service.graph.invoke({"job": "demo"}, {"configurable": {"thread_id": "t"}})
