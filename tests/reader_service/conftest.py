from contextlib import ExitStack

import pytest

from tests.reader_service.services import serving
from tests.workspaces import make_workspace


@pytest.fixture
def serve(tmp_path):
    """Takes what `make_workspace` takes, and gives a running Service over it."""
    with ExitStack() as stack:
        yield lambda notes, **options: stack.enter_context(serving(make_workspace(tmp_path / "ws", notes, **options)))


@pytest.fixture(scope="module")
def shared_service(request, tmp_path_factory):
    """Over the module's `NOTES`, for its tests that change nothing. `reader` is a signed-in client."""
    with serving(make_workspace(tmp_path_factory.mktemp("shared") / "ws", request.module.NOTES)) as service:
        service.reader = service.user("reader", "read")
        yield service


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path / "ws", {"a.md": "first", "old/b.md": "B"})
