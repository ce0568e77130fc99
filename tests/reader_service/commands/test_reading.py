import json
import os

import pytest

from tests.reader_service.services import API, PASSWORD
from tests.workspaces import make_workspace, pressmark, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

NOTES = {"rules/重试 (v2).md": "---\nstatus: active\n---\n## 次数\nRetry three times.\n\n## Waits\nA minute.\n"}
(PATH,) = NOTES


@pytest.fixture
def service(serve):
    service = serve(NOTES)
    service.accounts.add("reader", PASSWORD, ["read"])
    return service


def test_without_a_publish_the_last_build_is_read_and_a_draft_says_so(tmp_path):
    root = make_workspace(tmp_path, NOTES, public={"documents": []})
    assert "Run `pressmark build`" in pressmark(root, "list").stderr
    write(root, {"content/New.md": "unsaved thought"})
    pressmark(root, "build")
    for arguments in (["list"], ["search", "unsaved", "thought"], ["read", "New"]):
        shown = pressmark(root, *arguments).stdout
        assert "working draft" in shown
        assert "New.md" in shown
    done = pressmark(root, "read", "New", "--snapshot", "f" * 64, "--json")
    assert (done.returncode, json.loads(done.stdout)["diagnostics"][0]["code"]) == (1, "not_found")


def test_a_scan_fails_on_what_no_longer_holds_here_and_through_the_service(service, tmp_path):
    agent = service.agent("reader")
    kept, edited = (agent.get(f"{API}/read", params={"path": PATH, "anchor": a}).json() for a in ("次数", "waits"))
    code = tmp_path / "code"
    write(code, {"ok.py": f"# See {service.url}{kept['citation']}.\n", "logo.png": b"\x89PNG\xff\0"})
    write(code, {"deep/stale.md": f"\n[rule]({edited['citation']})。".encode("utf-16")})
    service.publish({f"content/{PATH}": NOTES[PATH].replace("minute", "second")})

    assert pressmark(service.root, "cite", "--scan", code / "ok.py").stdout == "Checked 1 citation: 0 to look at.\n"
    local = pressmark(service.root, "cite", "--scan", code, "--json")
    assert (local.returncode, "stale.md:2: error[changed]" in local.stderr) == (1, True)
    token = {"PRESSMARK_TOKEN": agent.headers["Authorization"].split()[1], "no_proxy": "*"}
    remote = pressmark(code, "cite", "--scan", ".", "--server", service.url, "--json", env=os.environ | token)
    assert [[c["state"] for c in json.loads(done.stdout)["citations"]] for done in (local, remote)] == [
        ["current", "changed"]
    ] * 2

    single = pressmark(service.root, "cite", edited["citation"])
    assert (single.returncode, single.stdout.splitlines()[-2:]) == (1, ["-A minute.", "+A second."])


def test_a_token_reads_llms_txt_and_every_page_that_it_lists(service):
    agent = service.agent("reader")
    index = agent.get("/workspace/docs/llms.txt").text
    url = index.split("](")[1].split("): ")[0]
    service.publish({f"content/{PATH}": "%%hidden%% later"})
    page = agent.get(url)
    assert (page.headers["Content-Type"], "Retry three times." in page.text) == ("text/markdown; charset=utf-8", True)
    assert agent.get(f"/workspace/docs/{PATH}").text.endswith("\n\nlater")
    assert "<article" in agent.get(f"/workspace/docs/{PATH}", headers={"Accept": "text/html"}).text


def test_a_note_is_followed_through_renames_and_rewrites_that_were_published_apart(service):
    agent, rewritten = service.agent("reader"), "## 次数\nNever try again.\n"
    url = agent.get(f"{API}/read", params={"path": PATH, "anchor": "次数"}).json()["citation"]
    service.publish({f"content/{PATH}": None, "content/Second.md": NOTES[PATH]})
    service.publish({"content/Second.md": rewritten})
    service.publish({"content/Second.md": None, "content/Third.md": rewritten})
    verdict = agent.get(f"{API}/cite", params={"url": url}).json()
    assert (verdict["state"], verdict["path"]) == ("changed", "Third.md")


def test_a_scan_reports_what_it_cannot_check(service, tmp_path):
    url = service.agent("reader").get(f"{API}/read", params={"path": PATH}).json()["citation"]
    page = url.partition("?")[0]
    write(tmp_path, {"a.py": f"# {url[:-9]}\n# {page}?snapshot=published\n# {page}?snapshot={'0' * 64}\n# {page}\n"})
    done = pressmark(service.root, "cite", "--scan", tmp_path / "a.py", "--json")
    found = [(d["line"], d["severity"]) for d in json.loads(done.stdout)["diagnostics"]]
    assert (done.returncode, found) == (1, [(1, "error"), (2, "error"), (3, "error"), (4, "warning")])


def test_two_citations_without_scan_are_wrong_usage(tmp_path):
    done = pressmark(tmp_path, "cite", "one", "two")
    assert (done.returncode, "Give one citation" in done.stderr) == (2, True)


def test_a_label_is_limited_as_it_is_in_the_reader(service):
    done = pressmark(service.root, "token", "create", "reader", "--label", "x" * 201)
    assert (done.returncode, done.stdout, "at most 200" in done.stderr) == (1, "", True)
