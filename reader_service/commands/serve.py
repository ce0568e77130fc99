import errno
import logging
import socket
from contextlib import closing, suppress
from typing import Annotated

import uvicorn
from cyclopts import Parameter, validators

from reader_service.app import create_app
from reader_service.commands.sync import describe
from reader_service.database.migrate import open_database
from reader_service.identity.accounts import Accounts
from reader_service.publishing.recovery import recover
from reader_service.publishing.sync import sync
from site_builder.cli.context import current_workspace, say_waiting
from site_builder.cli.output import progress_bar, report, say, show
from site_builder.diagnostics import Refused, error
from site_builder.failures import explain
from site_builder.workspace import Workspace

_SHUTDOWN_SECONDS = 5


def serve(
    *, host: str = "127.0.0.1", port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8000
) -> None:
    """Serve the published snapshot to signed-in readers. The first start publishes the checkout's last commit.

    Parameters
    ----------
    host
        The address to listen on; 127.0.0.1 unless told.
    port
        8000 unless told; 0 takes any free port.
    """
    workspace = current_workspace()
    with _listen(host, port) as listener:
        _prepare(workspace)
        with closing(open_database(workspace)) as database, suppress(KeyboardInterrupt):  # It is how a service ends.
            config = uvicorn.Config(
                create_app(workspace, database),
                log_config=None,
                access_log=False,  # It would hold queries.
                server_header=False,
                forwarded_allow_ips=list(workspace.config.service.trusted_proxies),
                ws="none",
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
            _log_to_stderr()
            if not Accounts(database).all():
                say("Nobody can sign in yet. Run `pressmark user add NAME --grant read`.")
            show(f"Serving the reader at {_url(listener)} (Ctrl-C stops)")
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Takes the port before the first build, which may be long. Requests wait."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except OSError as problem:
        if problem.errno == errno.EADDRINUSE:
            raise Refused(error("port_unavailable", f"Port {port} is in use. Choose another with --port.")) from problem
        message = f"Port {port} of {host} cannot be used: {problem.strerror}. Check --host and --port."
        raise Refused(error("port_unavailable", message)) from problem
    # asyncio sets this only on sockets that it made; without it, each answer waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _prepare(workspace: Workspace) -> None:
    """Once something was published, no fault stops the start: what cannot be read is answered with 503."""
    try:
        if (published := workspace.publications().current()) is not None:
            with progress_bar() as progress:
                recover(workspace, progress, say_waiting)
            workspace.store().open(published.internal)
            return
    except (Refused, OSError) as problem:
        report(explain(problem))
        return
    _first_sync(workspace)


def _first_sync(workspace: Workspace) -> None:
    try:
        with progress_bar() as progress:
            outcome = sync(workspace, progress, say_waiting)
    except (Refused, OSError) as problem:
        if workspace.publications().current() is None:
            raise
        report(explain(problem))
        say("The sync did not finish, but readers have a snapshot. Mend the cause, then run `pressmark sync`.")
        return
    report(outcome.warnings)
    say(describe(outcome))


def _log_to_stderr() -> None:
    logging.basicConfig(
        format="%(asctime)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S%z", level=logging.WARNING, force=True
    )
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # It quotes bad requests.
    logging.getLogger("reader_service").setLevel(logging.INFO)


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if listener.family == socket.AF_INET6 else f"http://{host}:{port}/"
