"""Reads a row of the local database on the event loop, where nothing may wait.

Every request needs one, and SQLAlchemy's way to the driver and back takes several times as long as the query.
So it only writes the SQL and converts the values.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import msgspec
from sqlalchemy import Row, Select
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from reader_service.waiting import WouldWait

AnySelect = Select[*tuple[Any, ...]]
AnyRow = Row[*tuple[Any, ...]]

_DIALECT = SQLiteDialect_pysqlite(paramstyle="named", json_deserializer=msgspec.json.decode)


class _Statement:
    def __init__(self, query: AnySelect) -> None:
        compiled, columns = query.compile(dialect=_DIALECT), query.selected_columns
        self.sql, self.constants = compiled.string, compiled.params or {}
        self._row: Any = namedtuple("Row", columns.keys(), rename=True)  # type: ignore[misc]
        converters = (column.type.dialect_impl(_DIALECT).result_processor(_DIALECT, None) for column in columns)
        self._converters = [(place, convert) for place, convert in enumerate(converters) if convert]

    def row(self, stored: tuple[object, ...]) -> AnyRow:
        values = list(stored)
        for place, convert in self._converters:
            values[place] = convert(values[place])
        return cast(AnyRow, self._row._make(values))


_statement = lru_cache(16)(_Statement)


class ImpatientReader:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None

    def first(self, query: AnySelect, parameters: Mapping[str, object]) -> AnyRow | None:
        """The parameters are text and numbers. The row's values are had by name or by place."""
        statement = _statement(query)
        try:
            self._connection = self._connection or sqlite3.connect(self._file, timeout=0, check_same_thread=False)
            # All rows, or the statement would stay open, and later ones would see the database as it is now.
            rows = self._connection.execute(statement.sql, {**statement.constants, **parameters}).fetchall()
        except sqlite3.Error as problem:  # If it is more than a lock, the patient try will report it.
            self.close()
            raise WouldWait from problem
        return statement.row(rows[0]) if rows else None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
