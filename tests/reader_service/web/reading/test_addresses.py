import pytest
from bs4 import BeautifulSoup

from tests.reader_service.services import serving
from tests.workspaces import make_workspace

DOCS = "/workspace/docs"
NOTES = {
    "guide/New.md": "---\ncssclasses: wide\n---\nText",
    "guide/README.md": "About",
    "Team/Team.md": "# Our team",
    "hr/Pay.md": "Text",
}


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    public = {"documents": ["guide/*.md"], "redirects": {"Old.md": "guide/New.md"}}
    internal = {"documents": ["**/*.md"], "redirects": {"工资.md": "hr/Pay.md"}}
    with serving(make_workspace(tmp_path_factory.mktemp("addresses"), NOTES, public, internal)) as service:
        yield service.user("ada", "read")


@pytest.mark.parametrize(
    ("old", "new"),
    [("Old.md", "guide/New.md"), ("old", "guide/New.md"), ("工资.md?view=raw", "hr/Pay.md?view=raw")],
)
def test_both_manifests_redirect(reader, old, new):
    assert reader.get(f"{DOCS}/{old}").headers["location"] == f"{DOCS}/{new}"


def test_a_folders_note_is_its_entry_in_the_tree(reader):
    page = BeautifulSoup(reader.get(f"{DOCS}/guide/README.md").text, "html.parser")
    entries = {
        link.text: link["href"] for link in page.select(".md-nav--primary > ul > li > a, .md-nav__container > a")
    }
    assert entries == {"guide": f"{DOCS}/guide/README.md", "Our team": f"{DOCS}/Team/Team.md"}
    assert [link.text for link in page.select("[checked] ~ nav li")] == ["New"]
    assert page.select_one("[rel=next]")["href"] == f"{DOCS}/guide/New.md"

    page = BeautifulSoup(reader.get(f"{DOCS}/guide/New.md").text, "html.parser")
    assert page.select_one("[rel=prev]")["href"] == f"{DOCS}/guide/README.md"
    assert page.article["class"] == ["note-body", "wide"]
