"""Requests to the draft routes, as an editor makes them."""

from hashlib import sha256
from uuid import uuid4

from tests.reader_service.services import API


def digest(source):
    return sha256(source if isinstance(source, bytes) else source.encode()).hexdigest()


def get(client, route, path, **query):
    return client.get(f"{API}/{route}", params={"path": path, **query})


def save(client, path, markdown, **fields):
    """Over the user's draft or the current source, unless the fields say otherwise."""
    start = get(client, "draft/start", path).json()
    body = {"source_sha256": start.get("source_sha256"), "draft_revision": start.get("draft_revision", 0)}
    body |= {"operation_id": str(uuid4()), "path": path, "markdown": markdown}
    return client.put(f"{API}/draft", json=body | fields)


def act(client, route, path, draft_revision=0, **fields):
    body = {"operation_id": str(uuid4()), "path": path, "draft_revision": draft_revision}
    return client.post(f"{API}/{route}", json=body | fields)


def discard(client, path, **query):
    return client.delete(f"{API}/draft", params={"path": path, **query})


def refusal(answer):
    return answer.status_code, answer.json().get("code")


def id_of(client):
    return client.get("/api/identity/session").json()["user"]["id"]
