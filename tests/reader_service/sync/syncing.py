import pytest

from reader_service.sync.run import sync
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace

COPY = ".pressmark/source"


def synced(root):
    return sync(Workspace.at(root))


def refusal(root):
    with pytest.raises(Refused) as refused:
        synced(root)
    return refused.value.diagnostics[0]


def published(root):
    return Workspace.at(root).publications().current()


def served_text(root, path="a.md"):
    snapshot = Workspace.at(root).store().open(published(root).internal)
    return snapshot.read(snapshot.documents[path].source_sha256).decode()
