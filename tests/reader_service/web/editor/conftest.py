from contextlib import ExitStack
from uuid import uuid4

import pytest

from tests.reader_service.services import PASSWORD
from tests.reader_service.web.editor.writers import NOTES, Writer


@pytest.fixture
def service(serve):
    return serve(NOTES, public={"documents": ["Home.md"]})


@pytest.fixture
def provoked():
    """Words of the browser's own lines for the requests that a test makes fail."""
    return []


@pytest.fixture
def arrive(browser, provoked):
    """Signs a new user in. Any console error that was not provoked fails the test."""
    errors = []

    def arrive(service, name, grants=("read", "write", "publish"), **options):
        service.accounts.add(name, PASSWORD, grants)
        context = stack.enter_context(browser.new_context(base_url=service.url, **{"locale": "en"} | options))
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        context.request.post("/api/identity/login", data={"username": name, "password": PASSWORD})
        return Writer(context, name)

    with ExitStack() as stack:
        yield arrive
    expected = [line for line in errors if line.startswith("Failed to load") and any(w in line for w in provoked)]
    assert errors == expected


@pytest.fixture
def ada(service, arrive):
    return arrive(service, "ada")


@pytest.fixture
def bo(shared_service, arrive):
    """For a test that publishes nothing. Drafts are their author's, so a new author is as good as a new service."""
    return arrive(shared_service, f"bo-{uuid4().hex[:8]}")
