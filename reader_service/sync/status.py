"""The result of the last sync, stored so that publishers can see why it failed, and the lock that syncs take."""

import re
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from reader_service.errors import ServiceError
from reader_service.publishing.redaction import redacted
from reader_service.publishing.stored_paths import newest_paths
from reader_service.sync.clashes import FOR_OPERATORS, Clashes, ClashSummary
from reader_service.sync.push import IS_CHECKOUT, PUSH_REFUSED
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic, Refused, error, has_errors, warning
from site_builder.locks import holding
from site_builder.media import PAGE_SUFFIXES
from site_builder.snapshot.blobs import FileBlobs
from site_builder.workspace import Workspace

_FOLDER = "sync"
_FILE = "status.json"
_SETTLED_SECONDS = 2
"""After this, a file cannot change and keep its time, even on a disk with a coarse clock."""
_ABSOLUTE_PATH = re.compile(r"""(?<=['"])/[^'"]+(?=['"])|(?<![^\s(`])/[^\s'"`]+""")

_GIT_ADVICE = re.compile(r"(?<=\.) [^.`]*`git [^`]*`[^.]*\.")

Withheld = Literal["not_public", "checkout", "not_merged"]

CLASH = "merge_conflict"
_NOT_PUSHED = "not_pushed"
_SYNC_AGAIN = error(CLASH, "The last sync met a clash, and things have changed since. Sync again.")
_NOT_MERGED = warning(_NOT_PUSHED, "Nothing was pushed: upstream was not wholly merged at the last sync.")


class SyncStatus(Struct, frozen=True):
    format: Literal[1] = 1
    state: Literal["never", "succeeded", "withheld", "failed"] = "never"
    """`withheld` if readers have everything, but the push was held back. A sync that leaves a clash has `failed`."""
    finished_at: float | None = None
    succeeded_at: float | None = None
    """When a sync last brought all of upstream to readers."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """Paths of the server are removed from them."""
    withheld: Withheld | None = None
    clashes: tuple[ClashSummary, ...] = ()
    asked_by: str = ""
    """A name. Empty for the command and the interval."""

    @property
    def trouble(self) -> Literal["", "failed", "clashing", "withheld"]:
        """Another error comes before a clash, since it keeps all of upstream from readers."""
        if self.clashes and not has_errors(found for found in self.diagnostics if found.code != CLASH):
            return "clashing"
        return self.state if self.state == "failed" or self.state == "withheld" else ""

    @property
    def is_push_failed(self) -> bool:
        """Nothing else failed, so readers have everything."""
        return {found.code for found in self.diagnostics if found.severity == "error"} == {PUSH_REFUSED}


def read_status(workspace: Workspace) -> SyncStatus:
    """The notifier asks all the time, and the file holds each of the vault's warnings, so an unchanged one is kept."""
    folder = workspace.state / _FOLDER
    with suppress(FileNotFoundError):
        found = (folder / _FILE).stat()
        if time.time() - found.st_mtime > _SETTLED_SECONDS:
            return workspace.memory.latest(_read_status, folder, (found.st_ino, found.st_size, found.st_mtime_ns))
    return _read_status(folder)


def _read_status(folder: Path, _stamp: object = None) -> SyncStatus:
    try:
        status = msgspec.json.decode(FileBlobs(folder).get(_FILE) or b"{}", type=SyncStatus)
    except msgspec.DecodeError:  # The next sync writes it anew.
        return SyncStatus()
    return _unfailed(status) if status.state == "succeeded" else status  # Older releases had no `withheld`.


def status_for_publishers(workspace: Workspace, reader: Reader | None = None) -> SyncStatus:
    """With the clashes that wait now, and that this reader may know of."""
    status, clashes = read_status(workspace), Clashes.find(workspace, reader)
    others = [found for found in status.diagnostics if found.code != CLASH]
    told = tuple(map(_without_git_commands, redacted(workspace, others, reader=reader, link_warnings=False)))
    try:
        waiting = clashes.summaries() if clashes else ()
    except (Refused, ServiceError):  # The working copy is damaged or its areas are unknown. The next sync says so.
        return replace(status, state="failed", diagnostics=(_SYNC_AGAIN, *told), clashes=())
    if waiting:
        return replace(status, state="failed", diagnostics=(*clash_errors(waiting), *told), clashes=waiting)
    if len(others) == len(status.diagnostics) or has_errors(others):
        return replace(status, diagnostics=told, clashes=())
    is_hidden = reader is not None and not reader.reads(newest_paths(workspace).areas)
    if not status.clashes or (clashes and not is_hidden and not clashes.merge.clashes):
        return replace(status, diagnostics=(_SYNC_AGAIN, *told), clashes=())
    status = replace(status, state="succeeded", succeeded_at=status.finished_at, diagnostics=told, clashes=())
    if workspace.config.sync.push_branch:
        return replace(status, state="withheld", withheld="not_merged", diagnostics=(*told, _NOT_MERGED))
    return status


def clash_errors(clashes: Iterable[ClashSummary]) -> list[Diagnostic]:
    def message(clash: ClashSummary) -> str:
        advice = FOR_OPERATORS if clash.barred in ("decision", "not_for_the_web") else "Settle it on the Sync page."
        subject = "this file" if clash.path else "a file that is not published"
        return f"Upstream and the working copy changed {subject} in ways that clash. Both are kept. {advice}"

    return [error(CLASH, message(clash), clash.path) for clash in clashes]


def write_status(
    workspace: Workspace, diagnostics: Iterable[Diagnostic], clashes: Iterable[ClashSummary] = (), asked_by: str = ""
) -> None:
    """The caller holds the sync lock."""
    told, now = tuple(_without_server_paths(found, workspace) for found in diagnostics), time.time()
    status = SyncStatus(finished_at=now, succeeded_at=now, diagnostics=told, clashes=tuple(clashes), asked_by=asked_by)
    if has_errors(told):
        status = replace(status, state="failed", succeeded_at=read_status(workspace).succeeded_at)
    else:
        status = _unfailed(status)
    FileBlobs(workspace.state / _FOLDER).put([(_FILE, msgspec.json.encode(status))])


def why_withheld(diagnostics: Iterable[Diagnostic]) -> Withheld | None:
    found = next((found for found in diagnostics if found.code == _NOT_PUSHED), None)
    return None if found is None else "checkout" if IS_CHECKOUT in found.message else "not_public"


def _unfailed(status: SyncStatus) -> SyncStatus:
    reason = why_withheld(status.diagnostics)
    return replace(status, state="withheld" if reason else "succeeded", withheld=reason)


def sync_lock(workspace: Workspace, on_wait: Callable[[], None] = lambda: None) -> AbstractContextManager[None]:
    """Taken before the workspace lock, and held while the network is waited for. A thread may take it twice."""
    return holding(FileLock(workspace.make_state() / "sync.lock", is_singleton=True), on_wait)


def _without_git_commands(diagnostic: Diagnostic) -> Diagnostic:
    """They are for whoever has a shell on this host."""
    advice = " An operator's `pressmark sync` says what to do."
    return replace(diagnostic, message=_GIT_ADVICE.sub(advice, diagnostic.message).strip())


def _without_server_paths(diagnostic: Diagnostic, workspace: Workspace) -> Diagnostic:
    def cleaned(text: str) -> str:
        text = text.replace(f"{workspace.root}/", "").replace(str(workspace.state), "STATE_DIR")
        # A note's diagnostic may quote a link that starts with a slash, which must not be hidden as a path.
        is_note = diagnostic.path.endswith(PAGE_SUFFIXES)
        return text if is_note and text[:1] != "/" else _ABSOLUTE_PATH.sub("…", text)

    return replace(diagnostic, path=cleaned(diagnostic.path), message=cleaned(diagnostic.message))
