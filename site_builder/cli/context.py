"""The workspace that a command works on."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from site_builder.cli.output import say
from site_builder.diagnostics import Refused, error
from site_builder.source.config import CONFIG_FILE
from site_builder.workspace import Workspace, find_root

_named: ContextVar[Path | None] = ContextVar("named", default=None)


def start_in(folder: Path) -> None:
    """What `-C` does."""
    _named.set(folder.resolve())


def starting_folder() -> Path:
    """Where relative paths on the command line start: as in git, `-C` moves it."""
    return _named.get() or Path.cwd()


def current_root() -> Path:
    start = starting_folder()
    root = start if _named.get() else find_root(start)
    if root is None or not (root / CONFIG_FILE).exists():
        where = start if root else f"{start} or above it"
        message = f"There is no {CONFIG_FILE} in {where}. Run `pressmark init` there, or name the workspace with -C."
        raise Refused(error("no_workspace", message))
    return root


def current_workspace() -> Workspace:
    return Workspace.at(current_root())


def say_waiting() -> None:
    say("Waiting for another Pressmark command in this workspace to finish.")


@contextmanager
def locked_workspace() -> Iterator[Workspace]:
    workspace = current_workspace()
    with workspace.locked(say_waiting):
        yield workspace
