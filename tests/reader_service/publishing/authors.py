"""What a client does to publish."""

import uuid
from hashlib import sha256

from site_builder.snapshot.verify import verify_publications, verify_store
from site_builder.workspace import Workspace
from tests.reader_service.services import API
from tests.reader_service.sync.syncing import COPY, published
from tests.servers import eventually
from tests.workspaces import files_in, git

GRANTS = ("read", "write", "publish")


def digest(text):
    return None if text is None else sha256(text.encode()).hexdigest()


def save(client, path, markdown, began_from, **fields):
    """Gives the entry for a publish's `drafts`."""
    revision = draft(client, path).get("draft_revision", 0)
    body = {"path": path, "markdown": markdown, "source_sha256": digest(began_from), "draft_revision": revision}
    answer = client.put(f"{API}/draft", json={"operation_id": str(uuid.uuid4()), **body, **fields})
    assert answer.status_code == 200, answer.text
    return {"path": path, "draft_revision": answer.json()["draft_revision"]}


def draft(client, path):
    answer = client.get(f"{API}/draft", params={"path": path})
    return {} if answer.status_code == 404 else answer.json()


def request(*drafts, **fields):
    return {"operation_id": str(uuid.uuid4()), "drafts": drafts, "message": "Edit", **fields}


def publish(client, *drafts, **fields):
    return client.post(f"{API}/publish", json=request(*drafts, **fields))


def refused(answer, status, code):
    assert (answer.status_code, answer.json().get("code")) == (status, code), answer.text
    return answer.json()["details"]


def ended(client, body):
    def record():
        found = client.get(f"{API}/operations/{body['operation_id']}").json()
        return found["state"] != "pending" and found

    return eventually(record)


def assert_in_agreement(root):
    workspace = Workspace.at(root)
    assert git(root / COPY, "status", "--porcelain") == ""
    assert git(root / COPY, "rev-parse", "HEAD") == published(root).newest.commit
    assert not verify_store(workspace.store()).diagnostics
    assert not verify_publications(workspace.store(), workspace.publications())


def checkout(root):
    """It opens nothing of the state: closing the database's file would drop the locks of a service in this process."""
    own = [path for path in root.iterdir() if path.name not in (".pressmark", "snapshots")]
    return {path.name: files_in(path) if path.is_dir() else path.read_bytes() for path in own}
