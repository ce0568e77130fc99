import httpx
import pytest

from tests.reader_service.publishing.authors import GRANTS
from tests.reader_service.services import serving


@pytest.fixture
def signed_in(root):
    """A client whose server has stopped. Its sign-in holds for the next."""
    with serving(root) as service:
        first = service.user("ann", *GRANTS)
    with httpx.Client(cookies=dict(first.cookies), headers=first.headers, timeout=60, trust_env=False) as client:
        yield client
