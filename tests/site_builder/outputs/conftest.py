from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import pytest

from site_builder.neutral import Target
from site_builder.snapshot.model import Section
from tests.site_builder.outputs.snapshots import HOSTILE, note, snapshot_of, write_site

PICTURE = Target("attachment", "files/a (1).svg")
INSTALL = Target("document", "guide/Set up.md", "安装")
GUIDE = (
    '<h2 id="first">First</h2><pre class="highlight"><code>make all\n</code></pre>'
    '<h2 id="安装">安装</h2><p>使用Docker部署，然后备份数据库，把插件复制到剪贴板。</p>'
    f"<table><tr><td>{'wide' * 60}</td></tr></table>"
)

SUMS = (
    '<p>We reduced the boxes.</p><math><menclose notation="box"><mi>y</mi></menclose>'
    '<menclose notation="updiagonalstrike"><mi>x</mi><mrow class="menclose-updiagonalstrike"></mrow></menclose></math>'
)


@pytest.fixture(scope="package")
def snapshot():
    return snapshot_of(
        note(
            "index.md",
            f'<h1 id="welcome">Welcome</h1><a href="{INSTALL.for_html()}">go</a><img src="{PICTURE.for_html()}">',
            f"# Welcome\n\n[go]({INSTALL.for_markdown()}) ![]({PICTURE.for_markdown()})\n",
            title="Welcome",
            starts_with_title=True,
            sections=(Section("welcome", "Welcome", 1, None, (0, 0)),),
            links=(INSTALL.path,),
        ),
        note(
            INSTALL.path,
            GUIDE,
            f"![]({PICTURE.for_markdown()}) [#ops]({Target('tag', 'OPS').for_markdown()})\n",
            summary="How to begin",
            permalink="start",
            aliases=("Quickstart",),
            tags=("Ops/Docker",),
            properties={"owner": ["Ops", "No"]},
            sections=(Section("first", "First", 2, None, (0, 0)), Section("安装", "安装", 2, None, (0, 0))),
        ),
        note(
            "guide/Old.md",
            "<p>Zeppelin</p>",
            "Zeppelin\n",
            tags=("ops",),
            superseded=True,
            superseded_by=(INSTALL.path,),
        ),
        note("Odd.md", title=HOSTILE, summary=HOSTILE, aliases=(HOSTILE,), properties={HOSTILE: HOSTILE}),
        note("Chart.md", '<pre class="diagram"><code>graph TD\nA --&gt; B</code></pre><pre class="diagram">?!</pre>'),
        note("Sums.md", SUMS),
        *(note(f"log/Day {n}.md", "<p>Routine z</p>") for n in range(30)),
        files={PICTURE.path: b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'},
        url="https://example.org/handbook/",
    )


@pytest.fixture(scope="package")
def site(snapshot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "handbook"
    folder.mkdir()
    write_site(snapshot, folder)
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def root(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/handbook/"
        server.shutdown()


@pytest.fixture
def page(browser, root):
    """Under a sub-path. It fails the test on a console error or an outside request."""
    faults = []

    def block(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(base_url=root, permissions=["clipboard-read", "clipboard-write"]) as context:
        context.route(lambda url: not url.startswith(root), block)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda failure: faults.append(failure))
        yield page
    assert faults == []


@pytest.fixture
def served(site):
    with TemporaryDirectory(dir=site) as folder:
        yield Path(folder)
