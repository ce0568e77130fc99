import pytest

from tests.reader_service.services import serving
from tests.reader_service.web.vault import NOTES, REVISED
from tests.workspaces import make_workspace


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Published twice. `first` is the id of the older snapshot, `ada` may read, and `guest` may not."""
    root = make_workspace(tmp_path_factory.mktemp("reader") / "ws", NOTES, public={"documents": ["Home.md"]})
    with serving(root) as service:
        service.first = service.snapshot_id
        service.publish(REVISED)
        service.ada, service.guest = service.user("ada", "read"), service.user("guest")
        yield service
