import pytest
from bs4 import BeautifulSoup

from tests.reader_service.services import serving
from tests.workspaces import make_workspace

pytestmark = pytest.mark.one_database

FILES = {
    "hr/Pay.md": "![[chart.svg]]",
    "hr/chart.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"><script>x()</script></svg>',
    "own.css": "a { color: red }",
    "own.js": "x()",
}
CONFIG = """
navigation.pages = [{ People = [{ Salaries = "hr/Pay.md" }] }]
[theme]
logo = "logo.svg"
primary = "#036"
css = ["own.css"]
scripts = ["own.js"]
"""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("look"), FILES, {"documents": []}, config=CONFIG)) as service:
        service.ada = service.user("ada", "read")
        yield service


def test_a_reader_gets_the_owners_look_and_navigation_but_no_script(service):
    answer = service.ada.get("/workspace/docs/hr/Pay.md")
    page = BeautifulSoup(answer.text, "html.parser")
    assert [each.text for each in page.select(".md-nav--primary .md-nav__link")] == ["People", "Salaries"]
    colours, own = (service.ada.get(link["href"]) for link in page.select("[rel=stylesheet]")[-2:])
    assert "#036" in colours.text
    assert (own.text, own.headers["content-type"]) == (FILES["own.css"], "text/css; charset=utf-8")
    logo = service.ada.get(page.select_one(".md-logo img")["src"])
    assert logo.headers["content-security-policy"].startswith("sandbox;")
    assert "own.js" not in answer.text
    assert page.select("script:not([src])") == []


@pytest.mark.parametrize("path", ["own.js", "hr/chart.svg", "hr/Pay.md"])
def test_the_route_of_the_look_gives_no_other_file(service, path):
    assert service.ada.get(f"/workspace/theme/{path}").status_code == 404


def test_the_sign_in_page_has_the_colours_and_no_file_of_the_vault(service):
    html = service.client().get("/login").text
    assert 'data-md-color-primary="#036"' in html
    assert "/workspace/theme" not in html
