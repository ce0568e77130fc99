from reader_service.working_copy.clone import find_copy
from reader_service.working_copy.commits import PRESSMARK, write_commit
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.reader_service.sync.syncing import COPY, synced
from tests.workspaces import commit, git


def test_a_file_that_the_attributes_give_to_lfs_is_committed_as_a_pointer(root):
    commit(root, {".gitattributes": "*.png filter=lfs -text\n"})
    synced(root)
    copy = find_copy(Workspace.at(root))
    new = write_commit(copy, copy.head(), {"content/p.png": b"picture"}, PRESSMARK, PRESSMARK, "Add")
    assert git(root / COPY, "show", f"{new}:content/p.png").startswith("version https://git-lfs")
    assert b"".join(read_vault(copy.workspace, new).stream_attachment("p.png")) == b"picture"
