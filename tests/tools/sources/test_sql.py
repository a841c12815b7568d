import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing

import pytest

from evals.scripted import calls, says
from state.errors import UsageError
from tests.support.calls import data, error, toolbox, use

TABLES = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER REFERENCES customers(id), status TEXT);
INSERT INTO customers VALUES (1, '李雷'), (2, 'Ann');
INSERT INTO orders VALUES (10, 1, 'open'), (11, 1, 'open'), (12, 2, 'open'), (13, 2, 'sent');
"""
CONFIG = """
desks:
  ops:
    sources:
      - sql: "shop #1.db"
        max_rows: 3
        timeout: 0.2
        queries:
          named:
            description: Find customers by name.
            sql: SELECT id FROM customers WHERE name = :name LIMIT :most
            parameters: {name: string, most: {type: integer, default: 5}}
          move:
            description: Give an order to a customer.
            sql: UPDATE orders SET customer = :to WHERE id = :id
            parameters: {id: integer, to: integer}
            writes: true
          sly: {description: Writes but does not say so., sql: DELETE FROM orders}
    tools: {sql_query: {level: L1}, sql_schema: {level: L1}, named: {level: L1}, sly: {level: L1}, move: {level: L3}}
"""
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


@pytest.fixture
def shop(desk):
    with closing(sqlite3.connect(desk.home / "shop #1.db")) as connection:
        connection.executescript(f"{TABLES} CREATE TABLE loose (a, b); CREATE VIRTUAL TABLE words USING fts5(text);")
    desk.configure(CONFIG)
    return desk


def query(desk, sql):
    return use(desk, "sql_query", query=sql)


def check_reading(desk):
    joined = "SELECT c.id, o.id, name FROM customers c JOIN orders o ON c.id = customer WHERE name LIKE '李%' LIMIT 1;"
    assert data(query(desk, joined)) == [{"id": 1, "id_": 10, "name": "李雷"}]
    endless = query(desk, ENDLESS + "SELECT i FROM n")
    assert len(data(endless)) == 3 and "There are more" in endless.result.hint
    assert "limit of 0.2 s" in error(query(desk, ENDLESS + "SELECT count(*) FROM n"))
    assert "customer INTEGER REFERENCES customers(id)" in data(use(desk, "sql_schema"))["orders"]
    assert data(use(desk, "named", name="Ann")) == [{"id": 2}]
    assert data(use(desk, "named", name="' OR 1=1 --")) == []


def check_writing(desk):
    error(use(desk, "sly"))
    assert data(use(desk, "move", id="10", to=2)) == {"rows_changed": 1}
    assert "foreign key" in error(use(desk, "move", id=10, to=9)).lower()
    assert "nothing changed" in error(use(desk, "move", id=99, to=2))
    assert data(query(desk, "SELECT customer FROM orders WHERE id = 10")) == [{"customer": 2}]


def test_reading(shop):
    check_reading(shop)
    assert data(use(shop, "sql_schema", table="loose")) == {"loose": "a, b"}
    assert data(query(shop, "SELECT value, ':x' AS t, x'00' AS b FROM json_each('[4]')")) == [
        {"value": 4, "t": ":x", "b": "<1 bytes>"}
    ]
    assert data(query(shop, "SELECT * FROM words WHERE words MATCH 'a'")) == []


def test_only_a_query_that_says_so_writes(shop):
    check_writing(shop)


def test_a_free_query_changes_nothing_and_cannot_leave(shop, tmp_path):
    before, out = (shop.home / "shop #1.db").read_bytes(), tmp_path / "out.db"
    for sql in [
        "DELETE FROM orders",
        "WITH a AS (SELECT 1) UPDATE orders SET status = 'x' RETURNING id",
        "SELECT 1; DROP TABLE orders",
        "CREATE TEMP TABLE t AS SELECT 1",
        f"ATTACH '{out}' AS other",
        f"VACUUM INTO '{out}'",
        "VACUUM",
        "PRAGMA query_only = OFF",
        "PRAGMA journal_mode = WAL",
        "SELECT load_extension('x')",
        "SELECT zeroblob(900000000)",
        "SELECT '\0'",
        "",
    ]:
        error(query(shop, sql))
    assert (shop.home / "shop #1.db").read_bytes() == before and not out.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("shop #1", "none", "sources.0.sql: there is no file"),
        ("shop #1.db", "mysql://db/shop", "sources.0.sql: give an SQLite file or"),
        ("id: integer, ", "", "queries.move.parameters: the statement uses :id. Declare"),
        ("move: {level: L3}", "move: {level: L1}", "tools.move: it writes, so it cannot be L1"),
    ],
)
def test_a_wrong_source_is_named(shop, old, new, message):
    shop.configure(CONFIG.replace(old, new))
    with pytest.raises(UsageError, match=message):
        toolbox(shop)


def test_a_changed_statement_is_proposed_afresh(shop, model):
    model.script(calls("move", id=10, to=2), says("Moved."))
    (approval,) = shop.ask("Give order 10 to Ann", desk="ops").approvals
    shop.configure(CONFIG.replace("WHERE id = :id", "WHERE id >= :id"))
    (again,) = shop.approve(approval.id).approvals
    assert "id >= :id" in again.preview
    assert shop.approve(again.id).receipts[0].outcome == "done"


@pytest.fixture
def postgres():
    """A server of the test's own, reached through a socket in its folder."""
    psycopg = pytest.importorskip("psycopg")
    if not shutil.which("pg_ctl"):
        pytest.skip("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)

        def control(*args):
            command = ["pg_ctl", "-s", "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        control("init", "-o", "-U boss -E UTF8 -A trust --no-sync")
        control("start", "-o", f"-k {folder} -h ''")
        try:
            with psycopg.connect(host=folder, user="boss", dbname="postgres") as connection:
                connection.execute(f"{TABLES} CREATE USER clerk; GRANT ALL ON orders, customers TO clerk;")
            yield f"postgresql://clerk@/postgres?host={folder}"
        finally:
            control("stop", "-m", "immediate")


@pytest.mark.slow
def test_postgresql(desk, postgres, monkeypatch):
    monkeypatch.setenv("SHOP_DB", postgres)
    desk.configure(CONFIG.replace("shop #1.db", "${SHOP_DB}"))
    for sql in [
        "DELETE FROM orders",
        "SELECT 1; COMMIT; DELETE FROM orders; COMMIT",
        "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone",
        "SELECT set_config('transaction_read_only', 'off', true)",
    ]:
        error(query(desk, sql))
    check_reading(desk)
    check_writing(desk)
    desk.configure(CONFIG.replace("shop #1.db", postgres.replace("clerk", "boss")))
    assert "only SELECT" in error(query(desk, "SELECT 1"))
