"""What the browser editor sends."""

from uuid import uuid4

from tests.reader_service.services import API


def save(client, path, markdown, source_sha256, revision=0):
    body = {"path": path, "markdown": markdown, "source_sha256": source_sha256, "draft_revision": revision}
    answer = client.put(f"{API}/draft", json={"operation_id": str(uuid4()), **body})
    assert answer.status_code == 200, answer.text
    return answer.json()["draft_revision"]


def publish(client, path, revision):
    drafts = [{"path": path, "draft_revision": revision}]
    return client.post(f"{API}/publish", json={"operation_id": str(uuid4()), "drafts": drafts, "message": "Edit"})


def edit(client, path, old, new):
    raw = client.get(f"{API}/raw", params={"path": path})
    return publish(client, path, save(client, path, raw.text.replace(old, new), raw.headers["X-Content-SHA256"]))


def publish_files(client, files, **more):
    seen = [{"path": file["path"], "sha256": file["sha256"]} for file in files]
    return client.post(f"{API}/working-copy/publish", json={"operation_id": str(uuid4()), "files": seen, **more})
