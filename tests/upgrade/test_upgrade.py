"""What each release stored opens whole and can publish. `record.py` says what is in the archives."""

import json
import tarfile

import pytest

from tests.reader_service.publishing.authors import assert_in_agreement, publish
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY, published, served_text
from tests.servers import eventually
from tests.upgrade.record import NOTES, RELEASES, UNPUBLISHED_EDIT, UPLOAD, USERS, answer_to, publish_submitted
from tests.workspaces import git, pressmark, set_environment


@pytest.fixture(params=sorted(file.stem for file in RELEASES.glob("*.json")))
def stored(request, tmp_path):
    """The folder with a release's files, and the release's answers as `answers.json`."""
    with tarfile.open(RELEASES / f"{request.param}.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11.4 added it.
        archive.extractall(tmp_path)
    (tmp_path / "answers.json").write_bytes((RELEASES / f"{request.param}.json").read_bytes())
    return tmp_path


def without_new_fields(answer, recorded):
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {name: without_new_fields(value, recorded[name]) for name, value in answer.items() if name in recorded}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(without_new_fields, answer, recorded))
    return answer


def assert_plan_is_published(root, reader):
    (attachment,) = reader.get(f"{API}/document", params={"path": "Plan.md"}).json()["attachments"]
    assert reader.get(f"{API}/attachment", params={"id": attachment["id"]}).content == UPLOAD
    assert git(root / COPY, "log", "-1", "--format=%an %cn") == "writer editor"
    assert published(root).newest.number == 3


def assert_whole_and_publishing(stored, root):
    with serving(root, publish=False) as service:
        clients = {name: service.sign_in(name) for name in USERS}
        for user, answers in json.loads((stored / "answers.json").read_bytes()).items():
            for question, recorded in answers.items():
                assert without_new_fields(answer_to(clients[user], question), recorded) == recorded, question
        agent = service.client(headers={"Authorization": f"Bearer {(stored / 'token').read_text().strip()}"})
        assert [hit["path"] for hit in agent.get(f"{API}/search?q=每天").json()["items"]] == ["团队/备份.md"]
        assert clients["reader"].get(f"{API}/drafts").status_code == 403

        editor = clients["editor"]
        publish_submitted(editor)
        assert_plan_is_published(root, agent)
        drafts = editor.get(f"{API}/drafts").json()["items"]
        chosen = [{name: draft[name] for name in ("path", "draft_revision")} for draft in drafts]
        assert publish(editor, *chosen).status_code == 200
    assert pressmark(root, "publish", "--yes").returncode == 0
    assert "eight" in served_text(root, "Welcome.md")
    assert "每天备份一次。见 [[Welcome]]。\r\n" in served_text(root, "团队/数据备份.md")
    assert served_text(root, "Rota.md") == UNPUBLISHED_EDIT["Rota.md"]
    assert_in_agreement(root)


def test_a_workspace_opens_whole_and_publishes(stored):
    assert_whole_and_publishing(stored, stored / "workspace")


def test_everyone_keeps_their_access_and_gains_none(stored):
    notes = sorted(path for path in NOTES if path.endswith(".md"))
    with serving(stored / "workspace", publish=False) as service:
        held = {user.name: (",".join(user.grants), user.groups, user.disabled) for user in service.accounts.all()}
        assert held == {name: (grants, (), False) for name, grants in USERS.items()}
        for name, grants in USERS.items():
            client = service.sign_in(name)
            assert sorted(item["path"] for item in client.get(API).json()["items"]) == notes
            assert "%%Ten on Sundays.%%" in client.get(f"{API}/raw?path=Welcome.md").text
            routes = {"write": f"{API}/drafts", "publish": f"{API}/reviews", "admin": "/api/workspace/people"}
            for grant, route in routes.items():
                assert client.get(route).status_code == (200 if grant in grants else 403), (name, route)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.slow
def test_a_backup_restores_into_a_fresh_clone_and_publishes(stored, database, request):
    git(stored, "clone", "-q", "workspace", "clone")
    if database == "postgresql":
        set_environment(stored / "clone", **request.getfixturevalue("postgresql").new_database())
    done = pressmark(stored / "clone", "restore", stored / "backup.zip")
    assert done.returncode == 0, done.stderr
    assert_whole_and_publishing(stored, stored / "clone")


@pytest.mark.slow
def test_a_publish_that_was_killed_is_finished(stored):
    root = stored / "interrupted"
    assert published(root).newest.number == 2
    with serving(root, publish=False) as service:
        # The service answers while it finishes the publish, whose last step closes the drafts.
        writer = service.sign_in("writer")
        eventually(lambda: writer.get(f"{API}/drafts").json() == {"items": []})
        assert_plan_is_published(root, service.sign_in("reader"))
    assert git(root / COPY, "status", "--porcelain") == "M content/Rota.md"
