"""A database as tools: a free read-only query, its schema, and named queries."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from sqlalchemy import Connection, CursorResult, inspect, text
from sqlalchemy.types import NullType

from state.actions import Arguments, Result
from state.config.sources import Query, SqlSource
from state.errors import DeskhandError
from state.i18n import msg
from state.text.validation_errors import suggest
from tools.contract import Attempt
from tools.schemas import Schema
from tools.sources.base import SchemaTool, SourceTools
from tools.sources.config_location import ConfigLocation
from tools.sources.json_refs import inline_refs
from tools.sources.sql.connections import Database, open_database

MOST_CHARACTERS = 1_000_000
MOST_TABLES_IN_FULL = 50


def load(source: SqlSource, place: ConfigLocation) -> SourceTools:
    database = open_database(source.sql, place.at("sql"))
    makers: dict[str, Callable[[], SchemaTool]] = {
        "sql_query": partial(FreeQuery, database, source),
        "sql_schema": partial(Tables, database, source),
    }
    for name, query in source.queries.items():
        _check_parameters(query, place.at(f"queries.{name}.parameters"))
        makers[name] = partial(NamedQuery, database, source, name, query)

    def check() -> None:
        with database.transaction(source.timeout) as connection:
            inspect(connection).get_table_names()

    return SourceTools(makers, check)


def _check_parameters(query: Query, place: ConfigLocation) -> None:
    used = text(query.sql).compile().params.keys()
    for name in sorted(used - query.parameters.keys()):
        raise place.wrong(msg("the statement uses :{name}. Declare it here, as in `{name}: string`.", name=name))
    for name in sorted(query.parameters.keys() - used):
        raise place.wrong(msg("the statement has no :{name}. Use it or remove it.", name=name))
    for name, schema in query.parameters.items():
        if schema.get("type") not in ("string", "integer", "number", "boolean"):
            raise place.at(name).wrong(msg("its type must be string, integer, number or boolean."))


class _SqlTool(SchemaTool):
    def __init__(self, database: Database, source: SqlSource, name: str, description: str, schema: Schema) -> None:
        super().__init__(name, description, schema)
        self._database = database
        self._source = source
        self.idempotent = not self.writes

    def _transaction(self, attempt: Attempt) -> AbstractContextManager[Connection]:
        # The database gives up before the caller does, so that a slow write is known to have failed.
        return self._database.transaction(min(self._source.timeout, attempt.timeout * 0.9), self.writes)

    def _rows(self, found: CursorResult[Any]) -> Result:
        with found:
            if not found.returns_rows:
                raise DeskhandError(msg("That returns no rows. Send one SELECT."))
            columns, size = _distinct(found.keys()), 0
            rows: list[dict[str, Any]] = []
            for row in found:
                if len(rows) == self._source.max_rows or size > MOST_CHARACTERS:
                    hint = f"Only the first {len(rows)} rows are given. There are more: filter or aggregate."
                    return Result(data=rows, hint=hint)
                rows.append(dict(zip(columns, map(_cell, row), strict=True)))
                size += len(str(rows[-1]))
        return Result(data=rows, hint=None if rows else "No rows match.")


class FreeQuery(_SqlTool):
    """The tool that runs a read-only query which the model wrote."""

    def __init__(self, database: Database, source: SqlSource) -> None:
        about = f"Run one read-only {database.dialect} SELECT, for up to {source.max_rows} rows. {source.description}"
        schema = {"properties": {"query": {"type": "string"}}, "required": ["query"]}
        super().__init__(database, source, "sql_query", about, schema)

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        with self._transaction(attempt) as connection:
            self._database.check_confined(connection)
            return self._rows(connection.exec_driver_sql(args["query"], execution_options={"no_parameters": True}))


class Tables(_SqlTool):
    """The tool that describes the database's tables."""

    def __init__(self, database: Database, source: SqlSource) -> None:
        about = f"List the database's tables, columns and keys. Use it before writing SQL. {source.description}"
        schema = {"properties": {"table": {"type": "string", "description": "Default: all."}}}
        super().__init__(database, source, "sql_schema", about, schema)

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        with self._transaction(attempt) as connection:
            names = [*inspect(connection).get_table_names(), *inspect(connection).get_view_names()]
            if wanted := args.get("table"):
                if wanted not in names:
                    raise DeskhandError(
                        msg("There is no table {wanted}.{suggestion}", wanted=wanted, suggestion=suggest(wanted, names))
                    )
                names = [wanted]
            if len(names) > MOST_TABLES_IN_FULL:
                return Result(data=names, hint="Name a table to see its columns.")
            hint = "To see how a column's values are written before you filter on it, select a few rows."
            return Result(data={name: _columns(connection, name) for name in names}, hint=hint)


class NamedQuery(_SqlTool):
    """A tool that runs one query from the config, with the model's parameters."""

    def __init__(self, database: Database, source: SqlSource, name: str, query: Query) -> None:
        self.writes, self.target = query.writes, query.sql.strip()
        self._defaults = {key: each["default"] for key, each in query.parameters.items() if "default" in each}
        required = [key for key in query.parameters if key not in self._defaults]
        schema = inline_refs({"properties": query.parameters, "required": required})
        super().__init__(database, source, name, query.description, schema)

    def call(self, args: Arguments, attempt: Attempt) -> Result:
        with self._transaction(attempt) as connection:
            found = connection.execute(text(self.target), self._defaults | args)
            if found.returns_rows:
                return self._rows(found)
            if found.rowcount == 0:
                raise DeskhandError(msg("No row matched, so nothing changed."))
            return Result(data={"rows_changed": found.rowcount if found.rowcount > 0 else None})


def _columns(connection: Connection, table: str) -> str:
    inspector = inspect(connection)
    notes = dict.fromkeys(inspector.get_pk_constraint(table)["constrained_columns"], "PRIMARY KEY")
    for key in inspector.get_foreign_keys(table):
        for own, other in zip(key["constrained_columns"], key["referred_columns"], strict=False):
            notes[own] = f"{notes.get(own, '')} REFERENCES {key['referred_table']}({other})".strip()
    described = (
        (each["name"], "" if isinstance(each["type"], NullType) else str(each["type"]), notes.get(each["name"]))
        for each in inspector.get_columns(table)
    )
    return ", ".join(" ".join(filter(None, parts)) for parts in described)


def _distinct(columns: Iterable[str]) -> list[str]:
    """A join may give two columns one name, and neither may be lost."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    return names


def _cell(value: Any) -> Any:
    return f"<{len(value)} bytes>" if isinstance(value, bytes | memoryview) else value
