import os

import pytest

from reader_service.web.static import StaticFiles
from tests.reader_service.editing.surfaces import Surface
from tests.reader_service.services import serving
from tests.workspaces import make_workspace

NOTES = {
    "Seeds.md": "---\naliases: [种子]\n---\n# Seeds\n\n## Sowing\n\n## C# | tools\n",
    "garden/Plan.md": "# Spring planting\n",
    "shed/Plan.md": "# Repairs\n",
    "shed/Tools.md": "# Tools\n",
    "media/Gallery.md": "![[leaf.svg]]\n",
    "media/leaf.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><circle r="40"/></svg>',
    "Tools.md": "---\ndraft: true\n---\n# Unannounced\n",
}


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("editing") / "ws", NOTES)) as service:
        service.ada = service.user("ada", "read", "write")
        yield service


@pytest.fixture(scope="package")
def editor(browser, service):
    if not StaticFiles().url("editor.js") and not os.environ.get("CI"):
        pytest.skip("Pressmark was installed without Node.js.")
    with browser.new_context() as context:
        yield Surface(context, service)


@pytest.fixture
def surface(editor):
    """Any error in the browser's console fails the test."""
    editor.errors.clear()
    yield editor
    assert editor.errors == []
