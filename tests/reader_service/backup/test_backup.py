import json
import shutil
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from reader_service.database.migrate import open_database
from site_builder.workspace import Workspace
from tests.reader_service.identity.people import LINK, PEOPLE, secret_of
from tests.reader_service.publishing.authors import GRANTS, assert_in_agreement, draft, publish, save
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import EQUIPMENT, files_in, git, make_workspace, pressmark, set_environment, write

pytestmark = pytest.mark.slow


def fresh_clone(origin, folder):
    git(folder.parent, "clone", "-q", str(origin), folder.name)
    for equip in EQUIPMENT:
        equip(folder)
    return folder


def succeeds(root, *words):
    done = pressmark(root, *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path / "ws", {"a.md": "0", "b.md": "B"}, public={"documents": []})


@pytest.fixture
def saved(root, tmp_path):
    with serving(root) as service:
        save(service.user("editor", *GRANTS), "b.md", "草稿", "B")
    succeeds(root, "backup", tmp_path / "saved.zip")
    return tmp_path / "saved.zip"


@pytest.mark.parametrize("where", ["here", pytest.param("elsewhere", marks=pytest.mark.one_database)])
def test_a_backup_taken_during_publishes_restores_on_an_empty_machine(root, tmp_path, request, where):
    file = tmp_path / "backup.zip"
    with serving(root) as service, ThreadPoolExecutor(1) as pool:
        client, agent = service.user("editor", *GRANTS), service.agent("editor")
        citation = client.get(API).json()["items"][0]["citation"]
        unpublished = save(client, "b.md", "草稿", "B")
        assert publish(client, save(client, "a.md", "1", "0")).status_code == 200
        write(root / COPY, {"content/typed.md": "in Obsidian"})
        backing_up = pool.submit(succeeds, root, "backup", file)
        for number in count(2):
            assert publish(client, save(client, "a.md", str(number), str(number - 1))).status_code == 200
            if backing_up.done():
                break
        backing_up.result()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    new = fresh_clone(root, tmp_path / "new")
    shutil.rmtree(root)
    if where == "elsewhere":
        set_environment(new, **request.getfixturevalue("postgresql").new_database())
        set_environment(new, **request.getfixturevalue("s3").new_store())

    succeeds(new, "restore", file)
    assert (new / COPY / "content/typed.md").read_text() == "in Obsidian"
    (new / COPY / "content/typed.md").unlink()
    with serving(new, publish=False) as service:
        assert service.client(headers=agent.headers).get(citation).text.endswith("\n0")
        assert service.client(cookies=dict(client.cookies)).get(API).status_code == 401
        client = service.sign_in("editor")
        assert draft(client, "b.md")["markdown"] == "草稿"
        assert publish(client, unpublished).status_code == 200
        text = client.get(f"{API}/raw", params={"path": "a.md"}).text
        assert git(new / COPY, "rev-list", "--count", "HEAD") == str(int(text) + 2), "each publish is there once"
    succeeds(new, "sync")
    assert_in_agreement(new)


def test_grants_and_groups_are_restored_and_password_links_are_not(root, tmp_path):
    with serving(root) as service:
        invitation = {"name": "vera", "grants": ["guest"], "groups": ["vendors", "甲方"]}
        secret = secret_of(service.user("root", "admin", groups=["hr"]).post(PEOPLE, json=invitation))
        before = service.accounts.all()
    succeeds(root, "backup", tmp_path / "saved.zip")
    succeeds(new := fresh_clone(root, tmp_path / "new"), "restore", tmp_path / "saved.zip")
    with serving(new, publish=False) as service:
        assert service.accounts.all() == before
        assert service.client().post(f"{LINK}/check", json={"secret": secret}).status_code == 404


def test_existing_state_is_replaced_only_when_asked_and_is_kept(root, saved):
    with serving(root) as service:
        client = service.sign_in("editor")
        publish(client, save(client, "a.md", "later", "0"))
        service.user("later")
    assert "error[state_exists]" in pressmark(root, "restore", saved).stderr
    assert "later" in succeeds(root, "user", "list")
    succeeds(root, "restore", saved, "--force")
    assert "later" not in succeeds(root, "user", "list") + succeeds(root, "read", "a.md")
    (aside,) = root.glob(".pressmark/replaced-*")
    assert (aside / "source/content/a.md").read_text() == "later"
    assert_in_agreement(root)


def test_a_restore_leaves_the_tables_of_another_program_alone(root, saved, tmp_path):
    new = fresh_clone(root, tmp_path / "new")
    with closing(open_database(Workspace.at(new))) as database, database.write() as connection:
        connection.exec_driver_sql("CREATE TABLE orders AS SELECT 7 AS number")
    succeeds(new, "restore", saved)
    with closing(open_database(Workspace.at(new))) as database, database.read() as connection:
        assert connection.exec_driver_sql("SELECT number FROM orders").all() == [(7,)]


def rewritten(change):
    def damage(file):
        with zipfile.ZipFile(file) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        contents = json.loads(members.pop("backup.json"))
        change(members, contents)
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in (members | {"backup.json": json.dumps(contents)}).items():
                archive.writestr(name, data)

    return damage


DAMAGE = {
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:-500]), "damaged_backup"),
    "altered": (rewritten(lambda members, _: members.update({"source/content/a.md": b"1"})), "damaged_backup"),
    "incomplete": (rewritten(lambda members, _: members.pop("database/users.jsonl")), "damaged_backup"),
    "leading out": (rewritten(lambda _, contents: contents["folders"].append("source/../x")), "damaged_backup"),
    "too new": (rewritten(lambda _, contents: contents.update(format=2)), "newer_format"),
}


def test_a_backup_is_checked_before_anything_is_written(root, saved, tmp_path):
    new, whole = fresh_clone(root, tmp_path / "new"), saved.read_bytes()
    before = files_in(new)
    for name, (damage, code) in DAMAGE.items():
        saved.write_bytes(whole)
        damage(saved)
        assert f"error[{code}]" in pressmark(new, "restore", saved).stderr, name
    assert files_in(new) == before


def test_a_backup_replaces_only_a_backup(root, saved):
    succeeds(root, "backup", saved)
    assert "error[foreign_file]" in pressmark(root, "backup", "content/a.md").stderr
    assert (root / "content/a.md").read_text() == "0"
