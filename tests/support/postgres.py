"""The switch between databases. With TEST_POSTGRES_URL set, every test's home gets a database on that server."""

import os
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from state.config.secrets import save_secret
from state.config.service_urls import DATABASE

SERVER = os.environ.get("TEST_POSTGRES_URL")
_urls = {}


def ask(url, query):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(query)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def empty_database():
    name = f"test_{uuid4().hex}"
    ask(SERVER, f"CREATE DATABASE {name}")
    try:
        yield f"{SERVER.rpartition('/')[0]}/{name}"
    finally:
        ask(SERVER, f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def database_for(home):
    """The address is saved in the home, so that every process that a test starts there finds it."""
    if not SERVER:
        yield
        return
    home.mkdir(parents=True, exist_ok=True)
    os.environ.pop(DATABASE, None)
    with empty_database() as _urls[home]:
        save_secret(home, DATABASE, _urls[home])
        yield
    os.environ.pop(DATABASE, None)


def url_of(home):
    return _urls.get(home)


def table_files(home):
    """The bytes on disk of the home's tables, with their indexes and long values."""
    if home not in _urls:
        return {}
    ask(_urls[home], "CHECKPOINT")
    first_user_oid = 16384
    query = f"""SELECT relname, current_setting('data_directory') || '/' || pg_relation_filepath(oid) FROM pg_class
                WHERE oid >= {first_user_oid} AND pg_relation_filepath(oid) IS NOT NULL"""
    return {name: Path(path).read_bytes() for name, path in ask(_urls[home], query)}
