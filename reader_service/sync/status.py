"""The result of the last sync, stored so that publishers can see why it failed, and the lock that syncs take."""

import re
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Literal

import msgspec
from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from reader_service.publishing.redaction import redacted
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic, has_errors
from site_builder.locks import holding
from site_builder.media import PAGE_SUFFIXES
from site_builder.snapshot.blobs import FileBlobs
from site_builder.workspace import Workspace

_FOLDER = "sync"
_FILE = "status.json"
_ABSOLUTE_PATH = re.compile(r"""(?<=['"])/[^'"]+(?=['"])|(?<![^\s(`])/[^\s'"`]+""")


class SyncStatus(Struct, frozen=True):
    format: Literal[1] = 1
    state: Literal["never", "succeeded", "failed"] = "never"
    finished_at: float | None = None
    succeeded_at: float | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    """Paths of the server are removed from them."""


def read_status(workspace: Workspace) -> SyncStatus:
    try:
        return msgspec.json.decode(FileBlobs(workspace.state / _FOLDER).get(_FILE) or b"{}", type=SyncStatus)
    except msgspec.DecodeError:  # The next sync writes it anew.
        return SyncStatus()


def status_for_publishers(workspace: Workspace, reader: Reader | None = None) -> SyncStatus:
    status = read_status(workspace)
    told = redacted(workspace, status.diagnostics, reader=reader, link_warnings=False)
    return replace(status, diagnostics=tuple(told))


def write_status(workspace: Workspace, diagnostics: Iterable[Diagnostic]) -> None:
    """The caller holds the sync lock."""
    told, now = tuple(_without_server_paths(found, workspace) for found in diagnostics), time.time()
    status = SyncStatus(state="succeeded", finished_at=now, succeeded_at=now, diagnostics=told)
    if has_errors(told):
        status = replace(status, state="failed", succeeded_at=read_status(workspace).succeeded_at)
    FileBlobs(workspace.state / _FOLDER).put([(_FILE, msgspec.json.encode(status))])


def sync_lock(workspace: Workspace, on_wait: Callable[[], None] = lambda: None) -> AbstractContextManager[None]:
    """Taken before the workspace lock, and held while the network is waited for. A thread may take it twice."""
    return holding(FileLock(workspace.make_state() / "sync.lock", is_singleton=True), on_wait)


def _without_server_paths(diagnostic: Diagnostic, workspace: Workspace) -> Diagnostic:
    def cleaned(text: str) -> str:
        text = text.replace(f"{workspace.root}/", "").replace(str(workspace.state), "STATE_DIR")
        # A note's diagnostic may quote a link that starts with a slash, which must not be hidden as a path.
        is_note = diagnostic.path.endswith(PAGE_SUFFIXES)
        return text if is_note and text[:1] != "/" else _ABSOLUTE_PATH.sub("…", text)

    return replace(diagnostic, path=cleaned(diagnostic.path), message=cleaned(diagnostic.message))
