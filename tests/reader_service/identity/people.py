"""A vault with two areas, and what the tests of accounts ask of it."""

import json
import time
from contextlib import contextmanager
from uuid import uuid4

from sqlalchemy import insert

from reader_service.database.tables import shares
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


def add_share(service, name):
    values = {"id": str(uuid4()), "secret_hash": uuid4().hex, "path": "Plan.md", "snapshot_id": service.snapshot_id}
    user_id = service.accounts.named(name).id
    with service.database.write() as connection:
        connection.execute(insert(shares).values(user_id=user_id, follows=False, created_at=time.time(), **values))
