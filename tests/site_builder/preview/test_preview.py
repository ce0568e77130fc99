import os
import re
import socket
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Timer
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from site_builder.preview.watch import times_to_build
from tests.workspaces import command, make_workspace, pressmark, write

pytestmark = pytest.mark.slow

CONFIG = '[site]\nurl = "https://example.org/handbook/"\n'
PATIENCE = 120_000


@contextmanager
def previewing(root, **options):
    with subprocess.Popen(
        command(root, "preview", "--port", 0), stdout=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
    assert process.returncode == 0


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def status(url, path, **headers):
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def test_the_page_follows_each_save_and_a_failed_build_keeps_the_last_site(tmp_path, page):
    root = make_workspace(tmp_path, {"index.md": "[[Nowhere]]"}, config=CONFIG)
    article, errors = page.locator("article"), page.locator("#pressmark-errors")
    with previewing(root) as url:
        page.goto(url)
        expect(errors).to_contain_text("content/index.md:1: error[broken_link]")

        write(root, {"content/index.md": "First words"})
        expect(article).to_contain_text("First words", timeout=PATIENCE)
        assert urlsplit(page.url).path == "/handbook/"

        write(root, {"content/index.md": "![[Later]]"})
        expect(errors).to_contain_text("broken_embed", timeout=PATIENCE)
        expect(article).to_contain_text("First words")

        write(root, {"content/new/Later.md": "Second words"})
        expect(article).to_contain_text("Second words", timeout=PATIENCE)
        write(root, {"content/new/Later.md": "Third words"})
        expect(article).to_contain_text("Third words", timeout=PATIENCE)
        expect(errors).to_have_count(0)
    assert not (root / "site").exists()
    assert not (root / "snapshots").exists()


def test_only_the_public_site_is_served_and_only_under_a_local_name(tmp_path):
    root = make_workspace(tmp_path, {"a.md": "A", "secret.md": "B"}, public={"documents": ["a.md"]}, config=CONFIG)
    expected = {
        "/": 302,
        "/handbook/a": 302,
        "/handbook/a/": 200,
        "/handbook/raw/a.md": 200,
        "/handbook/secret/": 404,
        "/handbook/%00": 404,
        f"/handbook/{root}/content/secret.md": 404,
        f"/handbook/{'../' * 20}{root}/content/secret.md": 404,
    }
    with previewing(root) as url:
        assert {path: status(url, path) for path in expected} == expected
        assert status(url, "/handbook/", Host="example.org") == 403


def test_media_types_do_not_come_from_the_system(tmp_path):
    # On Windows, `mimetypes` adds what the registry says in the same way.
    registry = "import mimetypes\nfor each in ('.js', '.css', '.svg'): mimetypes.add_type('text/plain', each)"
    write(tmp_path, {"registry/sitecustomize.py": registry})
    root = make_workspace(tmp_path / "workspace", {"a.md": "A"}, config=CONFIG)
    expected = {"frame.js": "text/javascript", "site.css": "text/css", "favicon.svg": "image/svg+xml"}
    with previewing(root, env=os.environ | {"PYTHONPATH": str(tmp_path / "registry")}) as url:
        for name, media_type in expected.items():
            with urlopen(f"{url}assets/{name}") as answer:
                assert answer.headers["Content-Type"] == media_type


def test_the_last_good_site_keeps_a_picture_that_has_left_the_vault(tmp_path, page):
    root = make_workspace(tmp_path, {"index.md": "![[a.svg]]", "a.svg": "<svg/>"}, config=CONFIG)
    with previewing(root) as url:
        page.goto(url)
        (root / "content/a.svg").unlink()
        expect(page.locator("#pressmark-errors")).to_be_visible(timeout=PATIENCE)
        assert page.request.get(f"{url}raw/a.svg").text() == "<svg/>"


def test_search_follows_a_save(tmp_path, page):
    root = make_workspace(tmp_path, {"index.md": "Nothing yet"}, config=CONFIG)
    with previewing(root) as url:
        page.goto(url)
        for word in ("Zeppelin", "Airship"):
            write(root, {"content/index.md": word})
            expect(page.locator("article")).to_contain_text(word, timeout=PATIENCE)
            page.wait_for_load_state()
            page.locator(".site-search").click()
            page.locator("dialog input").fill(word)
            expect(page.locator(".search-results")).to_contain_text(word, timeout=PATIENCE)


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = pressmark(make_workspace(tmp_path, {"a.md": ""}), "preview", "--port", port)
    assert done.returncode == 1
    assert f"Port {port} is in use" in done.stderr


@pytest.mark.parametrize("name", ["content/a.md", "pressmark.toml", "manifests/public-documents.json", "docs/N.md"])
def test_a_save_made_during_a_build_asks_for_another(tmp_path, name):
    root = make_workspace(tmp_path, {"a.md": "", "../docs/N.md": ""}, public={"sources": ["docs/N.md"]})
    with closing(times_to_build(root)) as times:
        next(times)
        write(root, {name: (root / name).read_text() + "\n"})
        assert next(times, "ended") is None


def test_a_new_file_that_a_glob_of_sources_matches_asks_for_a_build(tmp_path):
    root = make_workspace(tmp_path, {"a.md": "", "../parts/a.py": ""}, public={"sources": ["parts/*.py"]})
    with closing(times_to_build(root)) as times:
        next(times)
        Timer(0.3, write, (root, {"parts/b.py": ""})).start()
        assert next(times, "ended") is None


def test_a_base_s_page_follows_the_base_and_the_types_of_properties(tmp_path, page):
    def base(name):
        return f"views:\n  - type: table\n    name: {name}\n    order: [code]\n"

    notes = {"a.md": "---\ncode: 7\n---\n", "views/All.base": base("First")}
    config = f'{CONFIG}properties = ["code"]'
    root = make_workspace(tmp_path, notes, public={"documents": ["a.md", "views/*.base"]}, config=config)
    with previewing(root) as url:
        page.goto(f"{url}views/all.base/")
        expect(page.locator("td.query-number")).to_have_text(["7"])
        write(root, {"content/views/All.base": base("Second")})
        expect(page.locator("article h2")).to_have_text(["Second"], timeout=PATIENCE)
        write(root, {"content/.obsidian/types.json": {"types": {"code": "text"}}})
        expect(page.locator("td:not(.query-number)").first).to_have_text("7", timeout=PATIENCE)
        raw = page.request.get(f"{url}raw/views/All.base.md").text()
        assert "## Second" in raw and "order" not in raw
