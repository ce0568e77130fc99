"""Runs the app on uvicorn, in this process or in several."""

import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import uvicorn
from litestar.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from reader_service.allocator import share_one_heap
from reader_service.app import create_app
from reader_service.database.connection import Database
from reader_service.http.metrics import SHARED_FOLDER
from reader_service.logs import log_to_stderr
from site_builder.environment import DATABASE_URL
from site_builder.source.config import Config
from site_builder.workspace import Workspace

_SHUTDOWN_SECONDS = 10
"""For the requests in flight. A publish that outlasts them is completed by the next start."""
_WORKER_START_SECONDS = 60


def run(workspace: Workspace, listener: socket.socket, *, workers: int, replica: bool) -> None:
    """The database is migrated already. Returns on SIGINT or SIGTERM, once the requests in flight are answered."""
    settings = partial(
        uvicorn.Config,
        log_config=None,
        access_log=False,  # It would hold queries.
        server_header=False,
        forwarded_allow_ips=list(workspace.config.service.trusted_proxies),
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    if workers == 1:
        with closing(_database(workspace)) as database:
            uvicorn.Server(settings(_app(workspace, database, replica))).run([listener])
        return
    log_to_stderr()
    factory = partial(_worker_app, workspace.root, workspace.config, replica)
    config = settings(factory, factory=True, workers=workers, timeout_worker_healthcheck=_WORKER_START_SECONDS)
    with tempfile.TemporaryDirectory(prefix="pressmark-metrics-") as counts:
        os.environ[SHARED_FOLDER] = counts
        Multiprocess(config, [listener]).run()


def _database(workspace: Workspace) -> Database:
    return Database(workspace.state, workspace.environment.get(DATABASE_URL))


def _app(workspace: Workspace, database: Database, replica: bool) -> ASGIApp:
    log_to_stderr()
    return create_app(workspace, database, replica=replica)


def _worker_app(root: Path, config: Config, replica: bool) -> ASGIApp:
    def end_with_parent() -> None:
        """Or after a kill of the parent, the workers would keep the port."""
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    share_one_heap()
    threading.Thread(target=end_with_parent, daemon=True).start()
    workspace = Workspace.with_config(root, config)
    return _app(workspace, _database(workspace), replica)
