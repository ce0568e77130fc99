import pytest

from tests.reader_service.shares.office import office


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with office(tmp_path_factory.mktemp("office")) as service:
        yield service
