import pytest

from tests.workspaces import make_workspace


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path / "ws", {"a.md": "first", "old/b.md": "B"})
