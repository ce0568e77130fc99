import pytest
from msgspec.structs import replace

from reader_service.publishing.stored_paths import adds_no_file
from site_builder.snapshot.model import Attachment, Snapshot
from site_builder.workspace import Workspace
from tests.site_builder.snapshot.samples import snapshot_of
from tests.workspaces import make_workspace

BEFORE = snapshot_of({f"{number}.md": "Text" for number in range(100)}, "public")
DOCUMENTS = BEFORE.manifest.documents


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace.at(make_workspace(tmp_path_factory.mktemp("stored"), {"a.md": "A"}))
    with workspace.store().writing() as store:
        store.add(BEFORE)
    return workspace


def after(**fields):
    return Snapshot.of(replace(BEFORE.manifest, **fields), BEFORE.read)


@pytest.mark.parametrize(("field", "is_new"), [("title", False), ("path", True), ("source_path", True)])
def test_a_new_page_or_source_is_found_wherever_it_stands(workspace, field, is_new):
    for place, document in enumerate(DOCUMENTS):
        documents = (*DOCUMENTS[:place], replace(document, **{field: "new.md"}), *DOCUMENTS[place + 1 :])
        assert adds_no_file(workspace, BEFORE.id, after(documents=documents)) is not is_new


def test_an_attachment_is_new_and_a_deletion_is_not(workspace):
    assert not adds_no_file(workspace, BEFORE.id, after(attachments=(Attachment("a.png", "", 0, "image/png"),)))
    assert adds_no_file(workspace, BEFORE.id, after(documents=DOCUMENTS[::2]))
