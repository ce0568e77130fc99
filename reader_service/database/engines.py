"""How each kind of database is connected to."""

import sqlite3
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import URL, Engine, create_engine, event, exc, make_url

from site_builder.diagnostics import Refused, error
from site_builder.environment import DATABASE_URL

_BUSY_SECONDS = 10
# A server that has gone silent must become an error, not a request that waits for ever. The URL may say otherwise.
_PATIENCE = {"connect_timeout": "5", "tcp_user_timeout": "10000", "keepalives_idle": "10"}


def sqlite_engine(file: Path, *, read_only: bool = False) -> Engine:
    if read_only:
        # Without a log beside it, even a reader would make one, unless told that the file cannot change.
        mode = {"mode": "ro"} if file.with_name(f"{file.name}-wal").exists() else {"immutable": "1"}
        return create_engine(URL.create("sqlite", database=f"file:{quote(str(file))}", query={"uri": "true", **mode}))
    url = URL.create("sqlite", database=str(file))
    engine = create_engine(
        url, connect_args={"timeout": _BUSY_SECONDS}, pool_size=16, max_overflow=-1, hide_parameters=True
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # The driver would begin transactions too late, at the first change.
    for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {setting}")


def postgresql_engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        url = None
    # An @ in the password would make the rest of it the host's or the database's name, which errors quote.
    is_ambiguous = address.split(":", 2)[-1].count("@") > 1
    if url is None or url.get_backend_name() not in ("postgresql", "postgres") or is_ambiguous:
        message = f"{DATABASE_URL} must be like postgresql://USER:PASSWORD@HOST/NAME, the password percent-encoded."
        raise Refused(error("config_invalid", message))
    url = url.set(drivername="postgresql+psycopg", query=_PATIENCE | dict(url.query))
    try:
        # Imported here, since psycopg is not installed on every platform.
        from reader_service.database.deadline import Server
    except ImportError as problem:
        message = (
            f'{DATABASE_URL} needs the driver psycopg. Run `pip install "psycopg[binary]"` beside Pressmark. '
            "On Windows on ARM, run `pip install psycopg` and put the folder of PostgreSQL's libpq.dll on PATH."
        )
        raise Refused(error("unavailable", message)) from problem
    # `Database` limits the connections in use. The pool would not wake those who wait when a connection fails.
    engine = create_engine(url, pool_pre_ping=True, pool_size=4, max_overflow=-1, hide_parameters=True)
    server = Server()
    event.listen(engine, "do_connect", lambda _dialect, _record, _arguments, parameters: server.connect(parameters))
    return engine
