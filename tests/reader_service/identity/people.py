"""A vault with two areas, and what the tests of accounts ask of it."""

import json
from contextlib import contextmanager

from tests.reader_service.services import API, serving
from tests.workspaces import commit, make_workspace

PEOPLE = "/api/workspace/people"
LINK = "/api/identity/password-link"
NEW_PASSWORD = "another long phrase"
NOTES = {"Plan.md": "Team words.", "HR/Pay.md": "Salaries.", "Vendors/Brief.md": "Paint the door."}
AREAS = [
    {"name": "Personnel", "documents": ["HR/**"], "read": ["hr"], "write": ["hr-leads"]},
    {"name": "Suppliers", "documents": ["Vendors/**"], "read": ["everyone", "vendors"], "guests": True},
]


@contextmanager
def serving_areas(root, **options):
    make_workspace(root, NOTES, public={"documents": []}, **options)
    commit(root, {"manifests/access.json": json.dumps({"version": 1, "areas": AREAS})})
    with serving(root) as service:
        yield service


def readable(client):
    return sorted(item["path"] for item in client.get(API).json()["items"])


def secret_of(answer):
    assert answer.status_code == 201, answer.text
    return answer.json()["url"].partition("#")[2]


def is_signed_in(client):
    return client.get("/api/identity/session").status_code == 200


def reason(answer):
    return answer.status_code, answer.json()["details"].get("reason")
