import errno
import socket
from contextlib import closing, suppress
from dataclasses import replace
from typing import Annotated

from cyclopts import Parameter, validators

from reader_service.allocator import return_freed_memory, share_one_heap
from reader_service.backup.moving import require_moved
from reader_service.commands.refusals import as_command
from reader_service.commands.sync import describe
from reader_service.database.migrate import open_database
from reader_service.identity.accounts import Accounts
from reader_service.publishing.publisher import require_publisher
from reader_service.running import marked_as_running
from reader_service.sync.run import sync
from site_builder.cli.context import current_workspace, say_waiting, starting_folder
from site_builder.cli.output import progress_bar, report, say, show
from site_builder.diagnostics import Refused, error
from site_builder.environment import DATABASE_URL, OIDC_CLIENT_SECRET, STORE_URL
from site_builder.failures import explain
from site_builder.memory_cache import MemoryCache
from site_builder.source.config import Config
from site_builder.workspace import Workspace


def serve(
    *,
    host: str = "127.0.0.1",
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8000,
    workers: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=64))] = 1,
    replica: bool = False,
) -> None:
    """Serve the published snapshot to signed-in readers. The first start publishes the checkout's last commit.

    Parameters
    ----------
    host
        The address to listen on; 127.0.0.1 unless told.
    port
        8000 unless told; 0 takes any free port.
    workers
        How many processes answer.
    replica
        Serve reads and drafts, and leave publishes to the host that has the working copy.
    """
    from reader_service.server import run  # Slow to import, and a mistyped name imports every command.

    share_one_heap()
    workspace = _replica_workspace() if replica else current_workspace()
    if workspace.config.oidc.issuer:
        workspace.environment.require(OIDC_CLIENT_SECRET, "[oidc]")
    with _listen(host, port) as listener, marked_as_running(workspace):
        require_moved(workspace)
        with closing(open_database(workspace)) as database, as_command():
            if not replica:
                require_publisher(workspace, database)
                workspace.claim_bucket()
                _prepare(workspace)
            if not (workspace.config.oidc.issuer or Accounts(database).all()):
                say("Nobody can sign in yet. Run `pressmark user add NAME --grant read`.")
        with suppress(KeyboardInterrupt):  # It is how a service ends.
            show(f"Serving the reader at {_url(listener)} (Ctrl-C stops)")
            run(workspace, listener, workers=workers, replica=replica)


def _replica_workspace() -> Workspace:
    """Without a config, every setting has its default."""
    try:
        return current_workspace()
    except Refused as refusal:
        if refusal.diagnostics[0].code != "no_workspace":
            raise
    workspace = Workspace.with_config(starting_folder(), Config())
    for name in (DATABASE_URL, STORE_URL):
        workspace.environment.require(name, "A replica outside a workspace")
    return workspace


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
            workspace.store().open(published.internal)
            return
    except (Refused, OSError) as problem:
        report(explain(problem))
        return
    # What this build would keep lies scattered among what it frees. The service reads it again, into less memory.
    _first_sync(replace(workspace, memory=MemoryCache()))
    return_freed_memory(after_whole_build=True)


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


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if listener.family == socket.AF_INET6 else f"http://{host}:{port}/"
