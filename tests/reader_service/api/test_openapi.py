import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.reader_service.documents.reading import ask
from tests.reader_service.services import API, PASSWORD, serving
from tests.workspaces import make_workspace

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("openapi"), {"a.md": "# One\n\n[[a]] 中文"})) as running:
        running.accounts.add("reader", PASSWORD, ["read"])
        yield running


@pytest.fixture(scope="module")
def description(service):
    return service.client().get("/openapi.json").json()


def test_the_description_says_who_may_call_a_route_and_how_it_refuses(service, description):
    listing, logout = description["paths"][API]["get"], description["paths"]["/api/identity/logout"]["post"]
    assert listing["security"] == [{"cookie": []}, {"token": []}]
    assert logout["security"] == [{"cookie": [], "csrf": []}]
    assert sorted(listing["responses"]) == ["200", "401", "403", "404", "422", "429", "503"]
    assert set(ask(service.client()).json()) == set(description["components"]["schemas"]["Problem"]["required"])
    assert service.client().get("/schema").status_code == 404


def test_the_description_gives_a_write_its_conflicts_and_an_upload_its_body(description):
    draft, publish, upload = (description["paths"][f"{API}/{name}"] for name in ("draft", "publish", "upload"))
    assert "`draft_conflict`" in draft["put"]["responses"]["409"]["description"]
    assert "409" not in draft["get"]["responses"]
    assert "404" in description["paths"][f"{API}/draft/rename"]["post"]["responses"]
    assert "`source_conflict`" in publish["post"]["responses"]["409"]["description"]
    assert list(upload["post"]["requestBody"]["content"]) == ["application/octet-stream"]
    assert "413" in upload["post"]["responses"]


def test_generated_requests_get_only_the_answers_that_are_described(service, description):
    schema = schemathesis.openapi.from_dict(description)
    for operation in (result.ok() for result in schema.get_all_operations()):
        exercise(service, operation)


def exercise(service, operation):
    client = service.sign_in("reader")
    credentials = {"cookies": dict(client.cookies), "headers": {"X-CSRF-Token": client.headers["X-CSRF-Token"]}}
    real = {"path": "a.md", "snapshot": service.snapshot_id, "since": service.snapshot_id}
    modes = [GenerationMode.POSITIVE, GenerationMode.NEGATIVE]
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes])

    @settings(max_examples=15, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def send(case, aimed):
        if aimed and case.query:  # No generated name is a document's, so most requests would end at 404.
            case.query.update({name: real[name] for name in real if name in case.query})
        case.validate_response(case.call(base_url=service.url, **credentials), checks=CHECKS)

    send()
