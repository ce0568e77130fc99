from uuid import uuid4

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.reader_service.documents.reading import ask
from tests.reader_service.drafts.writing import act, digest, discard, get, id_of, save
from tests.reader_service.publishing.authors import GRANTS
from tests.reader_service.services import API, PASSWORD, serving
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import commit, make_workspace, write

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    notes = {"a.md": "# One\n\n[[a]] 中文", "b.md": "B", "templates/t.md": "{{title}} {{date}}"}
    with serving(make_workspace(tmp_path_factory.mktemp("openapi"), notes)) as running:
        running.accounts.add("reader", PASSWORD, ["read"])
        running.accounts.add("editor", PASSWORD, GRANTS)
        running.accounts.add("admin", PASSWORD, ["read", "publish", "admin"])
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


@pytest.mark.slow
@pytest.mark.parametrize("user", ["reader", pytest.param("editor", marks=pytest.mark.both_databases)])
def test_generated_requests_get_only_the_answers_that_are_described(service, description, user):
    operations = [result.ok() for result in schemathesis.openapi.from_dict(description).get_all_operations()]
    statuses = {operation.label: exercise(service, user, operation) for operation in operations}
    if user == "reader":
        assert 403 in statuses[f"PUT {API}/draft"]
    else:
        writes = {label: seen for label, seen in statuses.items() if API in label and not label.startswith("GET")}
        assert [label for label, seen in writes.items() if not seen & {200, 204}] == []


def real_values(service, client, operation):
    """No generated path, hash or revision exists, so without these most requests would end at 404 or 409."""
    real = {"path": "a.md", "snapshot": service.snapshot_id, "since": service.snapshot_id}
    if operation.method.upper() == "GET" or "/identity/" in operation.path or "/watches" in operation.path:
        return real
    if "/templates" in operation.path:
        return real | {"template": "templates/t.md", "now": None}
    if "/shares" in operation.path:
        made = client.post(f"{API}/shares", json={"operation_id": str(uuid4()), "path": "a.md"}).json()
        return real | {"operation_id": str(uuid4()), "snapshot_id": None, "share_id": made.get("id", "none")}
    if (areas := client.get(f"{API}/areas")).is_success:
        area = {"name": str(uuid4()), "documents": ["a.md"], "read": ["everyone"]}
        return {"operation_id": str(uuid4()), "version": areas.json()["version"], "replaces": None, "area": area}
    if (drafts := get(client, "drafts", "")).is_error:
        return real
    if operation.path.endswith("/settle"):
        return real_clash(service, client, with_upstream="/sync/" in operation.path)
    # Each write starts from one new, submitted draft, and one edit in the working copy.
    for draft in drafts.json()["items"]:
        discard(client, draft["path"])
    draft = save(client, "a.md", f"# One\n\n{uuid4()}").json()
    act(client, "draft/submit", "a.md", draft["draft_revision"])
    write(service.root / COPY / "content", {"b.md": (edit := str(uuid4()))})
    return real | {
        "operation_id": str(uuid4()),
        "user": id_of(client),
        "new_path": "c.md",
        "name": "a.mp3",
        "source_sha256": draft["source_sha256"],
        "draft_revision": 0 if operation.path.endswith("/supersede") else draft["draft_revision"],
        "drafts": [{"path": "a.md", "draft_revision": draft["draft_revision"]}],
        "files": [{"path": "content/b.md", "sha256": digest(edit)}],
    }


def real_clash(service, client, with_upstream):
    """The checkout and the working copy each add the same note. Uncommitted there, it is an edit in Obsidian."""
    path, ours, theirs = f"content/{uuid4()}.md", str(uuid4()), str(uuid4())
    (commit if with_upstream else write)(service.root / COPY, {path: ours})
    commit(service.root, {path: theirs})
    client.post(f"{API}/sync")
    real = {"operation_id": str(uuid4()), "path": path, "text": None, "markdown": None, "side": "theirs"}
    if with_upstream:
        return real | {"version": client.get(f"{API}/sync/clash", params={"path": path}).json()["version"]}
    return real | {"sha256": digest(ours), "source_sha256": digest(theirs)}


def exercise(service, user, operation):
    """Gives the statuses of the answers."""
    needs_admin = user == "editor" and operation.path.startswith(f"{API}/areas")
    client, statuses = service.sign_in("admin" if needs_admin else user), set()
    credentials = {"cookies": dict(client.cookies), "headers": {"X-CSRF-Token": client.headers["X-CSRF-Token"]}}

    def send(case, aimed):
        real = real_values(service, client, operation) if aimed else {}
        for values in (case.path_parameters, case.query, case.body):
            if isinstance(values, dict):
                values.update({name: real[name] for name in real if name in values})
        if "side" in real:  # It is optional, but a settlement needs it or a text.
            case.body["side"] = real["side"]
        answer = case.call(base_url=service.url, **credentials)
        statuses.add(answer.status_code)
        case.validate_response(answer, checks=CHECKS)

    def fuzz(mode, aimed, examples):
        seeded = settings(
            max_examples=examples,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        seeded(given(operation.as_strategy(generation_mode=mode))(lambda case: send(case, aimed)))()

    # Making a clash takes two commits and a sync.
    fuzz(GenerationMode.POSITIVE, aimed=True, examples=2 if operation.path.endswith("/settle") else 6)
    if statuses == {403}:  # The gate refuses before it reads anything else of the request.
        return statuses
    fuzz(GenerationMode.POSITIVE, aimed=False, examples=4)
    if operation.body or operation.query or operation.path_parameters:
        fuzz(GenerationMode.NEGATIVE, aimed=False, examples=6)
    if operation.query:  # A bad value beside a path that exists gets further than one beside a path that does not.
        fuzz(GenerationMode.NEGATIVE, aimed=True, examples=4)
    return statuses
