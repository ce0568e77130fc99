import os

from reader_service.sync.status import read_status, write_status
from site_builder.diagnostics import error
from site_builder.workspace import Workspace


def test_the_status_is_decoded_again_only_when_its_file_has_changed(root):
    workspace = Workspace.at(root)
    file = workspace.make_state() / "sync/status.json"
    write_status(workspace, [])
    os.utime(file, (1, 1))
    assert read_status(workspace) is read_status(workspace)
    write_status(workspace, [error("git", "It failed.")])
    assert read_status(workspace).state == "failed"
    os.utime(file, (2, 2))
    assert read_status(workspace).state == "failed"
