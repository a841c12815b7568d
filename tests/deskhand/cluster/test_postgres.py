"""What PostgreSQL must give as SQLite does, and moving a home from one to the other."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskhand.services import move_to_postgres
from evals.scripted import calls, says
from ledger.ledger import Ledger
from ledger.schema import metadata
from state.config.secrets import redact, secrets_file
from state.config.service_urls import DATABASE
from state.config.settings import Settings
from state.errors import DeskhandError, NotFoundError
from tests.support import postgres
from tests.support.desk import THE_OWNER, Desk, item
from tests.support.memory import memory, texts
from tests.support.notes import INBOX
from tests.support.ops import effects, set_up_ops
from tests.support.server import free_port, until

HOLDER = """
from ledger.ledger import Ledger
from state.config.settings import Settings
with Ledger(Settings.load()).locks.hold("thread", "t"):
    print(flush=True)
    input()
"""


def cut_connections(home):
    others = "datname = current_database() AND pid != pg_backend_pid()"
    postgres.ask(postgres.url_of(home), f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")


def test_read_then_write_in_a_transaction_loses_no_update(desk):
    def add_role(number):
        ledger = Ledger(Settings.load())  # They also race to make the tables.
        with ledger.transaction():
            roles = ledger.people.named("ada").roles
            time.sleep(0.02)
            ledger.people.set_roles("ada", [*roles, str(number)])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_role, range(8)))
    assert len(desk.ledger.people.named("ada").roles) == 8
    with pytest.raises(ZeroDivisionError), desk.ledger.transaction():
        desk.ledger.people.remove("ada")
        raise ZeroDivisionError
    assert desk.ledger.people.named("ada").roles
    assert not list(desk.home.glob("*.sqlite"))


def test_a_lock_dies_with_its_process(desk):
    locks = desk.ledger.locks
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert (locks.is_held("thread", "t"), locks.is_held("thread", "u")) == (True, False)
        holder.kill()
    until(lambda: not locks.is_held("thread", "t"), "the lock to be free")


def test_a_lost_connection_stops_the_lock_s_holder_and_nobody_after(desk, model):
    set_up_ops(desk)
    model.script(calls("send_mail", to="ops"), says("Sent."))
    report, thread_locks = desk.ask("Mail ops"), desk.service.thread_locks
    with thread_locks.hold(report.thread):
        cut_connections(desk.home)
        with pytest.raises(DeskhandError, match="was lost"), thread_locks.in_flight(report.thread):
            pass
    assert (desk.approve(report.approvals[0].id).status, effects(desk)) == ("done", ["mail ops"])


def test_a_nul_is_text_like_any_other(desk, model):
    set_up_ops(desk)
    model.script(calls("no\0tool"), calls("add_tag", tag="a\0b"), says("Do\0ne."))
    assert desk.ask("Tag\0 it").status == "done"
    with pytest.raises(NotFoundError):
        desk.approve("a\0b")


def test_a_home_and_its_database_are_used_only_together(desk, tmp_path_factory, monkeypatch):
    desk.organize()
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("DESKHAND_HOME", str(tmp_path_factory.mktemp("other")))
        assert "belongs to another home" in desk.command("runs", code=2)
    with postgres.empty_database() as empty:
        monkeypatch.setenv(DATABASE, empty)
        assert "has used another" in desk.command("runs", code=2)
    secrets_file(desk.home).unlink()
    monkeypatch.delenv(DATABASE)
    assert "is in PostgreSQL" in desk.command("runs", code=2)


@pytest.mark.parametrize(
    ("address", "code", "words"),
    [
        ("postgresql://me:hunter%402two@127.0.0.1:{}/x", 1, "Cannot reach"),
        ("postgresql://me:hunter@2two@127.0.0.1:{}/x", 2, "Percent-encode"),
        ("mysql://me:hunter2two@127.0.0.1:{}/x", 2, "must look like"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(desk, monkeypatch, address, code, words):
    monkeypatch.setenv(DATABASE, address.format(free_port()))
    told = desk.command("runs", code=code)
    assert words in told and "hunter" not in told and "2two" not in told


def test_the_password_is_a_secret(desk):
    password = desk.service.settings.service_urls.database.split(":")[2].partition("@")[0]
    assert password not in redact(f"It is {password}.") + repr(desk.service.settings)


@pytest.fixture
def on_sqlite(desk, model):
    """A SQLite home with a run that waits, one that can be undone, and a memory. Nothing has it open."""
    shutil.move(secrets_file(desk.home), desk.root / "secrets.env")
    set_up_ops(desk, top={"notes": {"use_model": False}})
    desk.drop(INBOX)
    desk.before, desk.organized = desk.files(), desk.organize()
    model.script(calls("send_mail", to="运维"))
    desk.waits = desk.ask("给运维发邮件", desk="ops")
    memory(desk).add("I keep bees")
    desk.history = history(desk)
    desk.rows = rows(desk)
    desk.service.close()
    return desk


def rows(desk):
    tables = metadata.sorted_tables
    return {each.name: desk.ledger.database.read(each.select().order_by(*each.primary_key)) for each in tables}


def history(desk):
    states = desk.service.graph.get_state_history({"configurable": {"thread_id": desk.waits.thread}})
    return [(each.values, each.next, each.interrupts, each.parent_config) for each in states]


def test_a_home_moves_whole_and_what_waited_carries_on(on_sqlite, model, monkeypatch):
    desk = on_sqlite
    monkeypatch.setenv(DATABASE, postgres.url_of(desk.home))
    assert "move-to-postgres" in desk.command("approvals", code=2)
    assert desk.command("move-to-postgres", "--json")["rows"]["runs"] == 2
    del desk.service
    assert (rows(desk), history(desk)) == (desk.rows, desk.history)
    model.script(says("已发送。"))
    assert (desk.approve(desk.waits.approvals[0].id).status, effects(desk)) == ("done", ["mail 运维"])
    assert item(desk.approve(item(desk.organized, "revised.md").id), "revised.md").action == "merged"
    desk.service.undo(THE_OWNER, desk.organized.run)
    assert desk.files() == desk.before
    memory(desk).add("I play the oboe")
    assert texts(memory(desk).search("bees")) == ["I keep bees"]
    assert "nothing to move" in desk.command("move-to-postgres", code=2)


def test_a_move_is_refused_while_the_home_is_open(on_sqlite, monkeypatch):
    on_sqlite.waiting()
    monkeypatch.setenv(DATABASE, postgres.url_of(on_sqlite.home))
    assert "Stop every server" in on_sqlite.command("move-to-postgres", code=1)
    monkeypatch.delenv(DATABASE)
    assert len(on_sqlite.command("approvals", "--json")) == 3


def test_a_failed_move_changes_nothing_and_a_cut_off_one_is_finished(on_sqlite, monkeypatch):
    def fail(*_):
        raise KeyboardInterrupt

    url = postgres.url_of(on_sqlite.home)
    with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
        broken.setenv(DATABASE, url)
        broken.setattr(move_to_postgres, "_copy_table", fail)
        move_to_postgres.move_to_postgres(Settings.load())
    assert len(on_sqlite.command("approvals", "--json")) == 3

    monkeypatch.setenv(DATABASE, url)
    kept = move_to_postgres.move_to_postgres(Settings.load()).old_files
    (kept / "ledger.sqlite").rename(on_sqlite.home / "ledger.sqlite")
    on_sqlite.command("move-to-postgres")
    assert rows(Desk(on_sqlite.root / "again", on_sqlite.home)) == on_sqlite.rows
