"""Every row of a database, out and in, whichever kind it is. The tables are read from the database itself."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, Integer, MetaData, Table, func, insert, select

from reader_service.database.tables import metadata

Values = dict[str, Any]
_BATCH = 50
"""Few, since a row can hold a note, or a chunk of an upload."""


def tables_in(connection: Connection, names: Container[str] = metadata.tables) -> list[Table]:
    """Each after those that it refers to. Only by name, since another program's tables may share the database."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in names)
    return found.sorted_tables


def holds_rows(connection: Connection) -> bool:
    tables = (table for table in tables_in(connection) if table.name != "publisher")
    return any(connection.scalar(select(func.count()).select_from(table)) for table in tables)


def rows_of(connection: Connection, table: Table) -> Iterator[Values]:
    for row in connection.execute(select(table).execution_options(yield_per=_BATCH)):
        yield row._asdict()


def add_rows(connection: Connection, table: Table, rows: Iterable[Values]) -> int:
    count = 0
    for row in rows:
        connection.execute(insert(table), row)
        count += 1
    counter, *others = table.primary_key.columns
    if connection.dialect.name == "postgresql" and not others and isinstance(counter.type, Integer):
        # PostgreSQL numbers new rows from a sequence, which knows nothing of those that came with a number.
        sequence = func.pg_get_serial_sequence(table.name, counter.name)
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(counter), 0) + 1, False)))
    return count
