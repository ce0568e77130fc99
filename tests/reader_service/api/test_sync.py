import time
from hashlib import sha256

import pytest

from tests.reader_service.publishing.web_writes import edit, publish_files
from tests.reader_service.services import API, serving
from tests.reader_service.sync.remotes import add_remote, configure, push_as_colleague
from tests.reader_service.sync.syncing import COPY, served_text
from tests.workspaces import commit, files_in, git, write

pytestmark = pytest.mark.slow

ALL = ("read", "write", "publish")
LINES = "one\n\ntwo\n\nthree\n"


def test_a_web_edit_and_a_colleagues_push_to_one_note_both_survive_under_their_names(root):
    commit(root, {"content/a.md": LINES})
    remote = add_remote(root)
    before = files_in(root / ".git"), files_in(root / "content")
    with serving(root) as service:
        web = service.user("web", *ALL)
        assert edit(web, "a.md", "one", "from the web").status_code == 200
        push_as_colleague(remote, {"content/a.md": LINES.replace("three", "pushed")})
        assert web.post(f"{API}/sync").json()["state"] == "succeeded"
    assert served_text(root) == "from the web\n\ntwo\n\npushed\n"
    blame = git(remote, "blame", "main", "--", "content/a.md").splitlines()
    assert ("(web " in blame[0], "(Author " in blame[-1]) == (True, True)
    assert (files_in(root / ".git"), files_in(root / "content")) == before


def test_a_clash_is_shown_stops_no_publish_and_can_be_mended_from_the_web(root):
    remote = add_remote(root)
    with serving(root) as service:
        web = service.user("web", *ALL)
        edit(web, "a.md", "first", "ours")
        push_as_colleague(remote, {"content/a.md": "theirs"})
        failed = web.post(f"{API}/sync")
        assert failed.json() == web.get(f"{API}/sync").json()
        assert (failed.json()["diagnostics"][0]["path"], str(root.parent) in failed.text) == ("content/a.md", False)
        assert edit(web, "a.md", "ours", "theirs").status_code == 200
        assert web.post(f"{API}/sync").json()["diagnostics"] == []


def test_the_service_syncs_at_its_interval(root):
    configure(root, 'interval = "0.2s"')
    with serving(root):
        commit(root, {"content/a.md": "second"})
        for _ in range(600):
            if served_text(root) == "second":
                break
            time.sleep(0.1)
    assert served_text(root) == "second"


def test_the_web_publishes_listed_changes_as_they_were_seen_and_confirmed(serve):
    listed = {"documents": ["open/*.md"]}
    service = serve({"open/a.md": "A"}, public=listed, internal=listed)
    web, copy = service.user("web", *ALL), service.root / COPY
    manifest = b'{"version": 1, "documents": ["**/*.md"]}'
    write(copy, {"content/open/new.md": "N", "content/walrus.md": "W", "manifests/public-documents.json": manifest})
    answer = web.get(f"{API}/working-copy")
    (file,), confirm = answer.json()["files"], {"confirm_public": answer.json()["newly_public"]}
    assert (file["path"], file["action"], "walrus" in answer.text) == ("content/open/new.md", "added", False)
    for path, data in (("manifests/public-documents.json", manifest), ("content/walrus.md", b"W"), ("content", b"")):
        assert publish_files(web, [{"path": path, "sha256": sha256(data).hexdigest()}]).status_code == 422
    assert publish_files(web, [file | {"sha256": "0" * 64}], **confirm).json()["code"] == "source_conflict"
    assert publish_files(web, [file]).json()["code"] == "exposure_unconfirmed"
    assert publish_files(web, [file], **confirm).json()["state"] == "succeeded"
    assert git(copy, "show", "--name-only", "--format=%an").split() == ["web", "content/open/new.md"]


def test_the_web_publishes_no_edit_of_an_old_version_or_of_a_decision_in_force(serve):
    service = serve({"a.md": LINES, "d.md": "---\ntype: decision\nstatus: active\n---\n"})
    web = service.user("web", *ALL)
    write(service.root / COPY, {"content/a.md": LINES.replace("one", "typed"), "content/d.md": "overwritten"})
    service.publish({"content/a.md": LINES.replace("three", "upstream")})
    files = web.get(f"{API}/working-copy").json()["files"]
    assert files[0]["conflict"]["merged"] == "typed\n\ntwo\n\nupstream\n"
    assert [publish_files(web, [file]).json()["code"] for file in files] == ["source_conflict", "decision_in_force"]
