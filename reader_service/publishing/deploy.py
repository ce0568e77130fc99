"""Keeps `[site] deploy_dir` at the public snapshot that is served."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from reader_service.operations.attempts import GaveUp, attempt
from reader_service.operations.background import Background
from site_builder.building.site_folder import replace_site
from site_builder.diagnostics import Diagnostic
from site_builder.progress import Progress, silent
from site_builder.snapshot.blobs import FileBlobs
from site_builder.snapshot.model import canonical_json
from site_builder.source.files import SITE_MARK
from site_builder.workspace import Workspace

_DEPLOYED = "deployed.json"
_POLL_SECONDS = 0.5
_RETRY_SECONDS = 60


def due(workspace: Workspace) -> str | None:
    """The id of the public snapshot that should be deployed and is not."""
    published = workspace.impatient.publications().current() if workspace.config.site.deploy_dir else None
    if published is None:
        return None
    is_there = (_folder(workspace) / SITE_MARK).is_file()
    is_current = _state(workspace).get(_DEPLOYED) == _record(workspace, published.public)
    return None if is_there and is_current else published.public


def deploy(workspace: Workspace, progress: Progress = silent) -> tuple[Diagnostic, ...]:
    """Does nothing unless it is due. Call it without the workspace lock, so that publishes need not wait for it."""
    warnings: tuple[Diagnostic, ...] = ()
    if due(workspace):
        with FileLock(workspace.make_state() / "deploy.lock"):
            while snapshot_id := due(workspace):
                # Or a kill after the swap, and then a rollback, would leave the record true of the wrong site.
                _state(workspace).put([(_DEPLOYED, _record(workspace, None))])
                warnings = replace_site(
                    workspace, workspace.reader_store().open(snapshot_id), _folder(workspace), progress
                )
                _state(workspace).put([(_DEPLOYED, _record(workspace, snapshot_id))])
    return warnings


@contextmanager
def deploying(workspace: Workspace) -> Iterator[None]:
    """In the background. It watches the pointer, which commands and other servers move too."""
    retry_at: dict[str, float] = {}

    def chore() -> float:
        if (snapshot_id := due(workspace)) and time.monotonic() >= retry_at.get(snapshot_id, 0):
            retry_at[snapshot_id] = time.monotonic() + _RETRY_SECONDS
            with attempt(workspace, f"deploy-{snapshot_id}", GaveUp("writing deploy_dir", "Run `pressmark sync`.")):
                deploy(workspace)
            retry_at.clear()
        return _POLL_SECONDS

    with Background("deploy", chore, _POLL_SECONDS).running():
        yield


def _folder(workspace: Workspace) -> Path:
    return (workspace.root / workspace.config.site.deploy_dir).resolve()


def _state(workspace: Workspace) -> FileBlobs:
    return FileBlobs(workspace.state / "deploy")


def _record(workspace: Workspace, snapshot_id: str | None) -> bytes:
    return canonical_json({"format": 1, "folder": str(_folder(workspace)), "snapshot_id": snapshot_id})
