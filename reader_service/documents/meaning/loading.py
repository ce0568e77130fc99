"""Finds and loads the workspace's model. Every failure is raised as Refused, with a warning that says what to do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.diagnostics import Refused
from site_builder.source.search_settings import model_warnings, unusable_model
from site_builder.workspace import Workspace

if TYPE_CHECKING:
    from reader_service.documents.meaning.model import Model

_LONGEST_REASON = 300


def load_model(workspace: Workspace, before_download: Callable[[], None] = lambda: None) -> "Model":
    with _explained(workspace):
        from reader_service.documents.meaning.model import Model

        if (folder := _local_folder(workspace)) is None:
            from reader_service.documents.meaning.hub import download

            before_download()
            folder = download(workspace.config.search.model)
        return Model(folder)


def try_model(workspace: Workspace) -> bool:
    """Gives whether it is on this machine. If not, the hub is asked whether it has it, and nothing is downloaded."""
    with _explained(workspace):
        from reader_service.documents.meaning.hub import needed_files
        from reader_service.documents.meaning.model import Model

        if folder := _local_folder(workspace):
            Model(folder)
        else:
            needed_files(workspace.config.search.model)
        return folder is not None


def _local_folder(workspace: Workspace) -> Path | None:
    if folder := workspace.config.search.folder(workspace.root):
        return folder
    from reader_service.documents.meaning.hub import downloaded

    return downloaded(workspace.config.search.model)


@contextmanager
def _explained(workspace: Workspace) -> Iterator[None]:
    if warnings := list(model_warnings(workspace.config.search, workspace.root)):
        raise Refused(*warnings)
    try:
        yield
    except Exception as problem:  # The libraries' errors share no other base class.
        reason = " ".join(str(problem).split())[:_LONGEST_REASON] or type(problem).__name__
        raise Refused(unusable_model(workspace.config.search, reason)) from problem
