import pytest

from tests.reader_service.services import API, serving
from tests.site_builder.attachments.samples import png_with_text
from tests.workspaces import access_file, make_workspace

pytestmark = pytest.mark.one_database

SECRET = "walrus"
NOTES = {
    "../manifests/access.json": access_file(
        ("Acme/**", ["everyone", "acme"], {"guests": True}),
        ("Rival/**", ["rival"], {"guests": True}),
        ("HR/**", ["acme"]),
    ),
    "Acme/terms.md": (
        f'---\ndue: March\nmargin: {SECRET}\nscan: "[[{SECRET}.png]]"\nsee: "[[site]]"\n---\n'
        f"Terms %%{SECRET}%% for [[team|our team]] ![[photo.png]] `= this.margin`"
    ),
    "site.md": f"---\nowner: {SECRET}\n---\nTerms on the site <!-- {SECRET} -->\n\n```dataview\nTABLE owner\n```",
    "team.md": f"# {SECRET}\n\nTerms [[terms]] #{SECRET}",
    "Rival/bid.md": f"Terms {SECRET} [[terms]]",
    "HR/pay.md": f"Terms {SECRET}",
    "photo.png": png_with_text("mxfile", SECRET),
    f"{SECRET}.png": png_with_text("Author", "someone"),
}
CONFIG = 'site.properties = ["due"]\nattachments.strip = true\n'


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    root = make_workspace(tmp_path_factory.mktemp("guests"), NOTES, {"documents": ["site.md"]}, config=CONFIG)
    with serving(root) as service:
        service.guest = service.user("vendor", "guest", groups=["acme"])
        service.member = service.user("ann", "read")
        yield service


def test_a_guest_has_public_notes_and_their_own_areas(service):
    for url in (API, f"{API}/search?q=terms"):
        assert sorted(item["path"] for item in service.guest.get(url).json()["items"]) == ["Acme/terms.md", "site.md"]
    assert service.guest.get(f"{API}/search?q={SECRET}").json()["items"] == []
    assert len(service.agent("vendor").get(API).json()["items"]) == 2


@pytest.mark.parametrize("path", ["Acme/terms.md", "site.md"])
def test_a_guest_gets_no_comment_unlisted_property_or_source(service, path):
    page = f"/workspace/docs/{path}"
    for url in (page, f"{page}?view=markdown", f"{API}/document?path={path}", f"{API}/read?path={path}"):
        assert SECRET in service.member.get(url).text
        answer = service.guest.get(url)
        assert (answer.status_code, SECRET in answer.text, "team.md" in answer.text) == (200, False, False), url
    sources = [f"{API}/{name}?path={path}&since={service.snapshot_id}" for name in ("raw", "versions", "differences")]
    for url in (*sources, *(f"{page}?view={tab}" for tab in ("raw", "versions", "differences"))):
        assert service.guest.get(url).status_code == 403, url


def test_a_guest_gets_only_the_attachments_that_show_and_without_metadata(service):
    own, whole = (each.get(f"{API}/document?path=Acme/terms.md").json() for each in (service.guest, service.member))
    assert (own["properties"], [each["path"] for each in own["attachments"]]) == ({"due": "March"}, ["photo.png"])
    photo = service.guest.get(f"{API}/attachment", params={"id": own["attachments"][0]["id"]})
    assert (photo.content[:4], SECRET.encode() in photo.content) == (b"\x89PNG", False)
    for original in whole["attachments"]:
        assert service.guest.get(f"{API}/attachment", params={"id": original["id"]}).status_code == 404
    assert service.guest.get(f"{API}/document?path=site.md").json()["backlinks"] == []


def test_a_page_tells_members_who_reads_it_and_offers_a_guest_nothing_that_is_closed(service):
    own, members = (each.get("/workspace/docs/Acme/terms.md").text for each in (service.guest, service.member))
    for mark in ("view=raw", "view=versions", "history-switch", "data-graph", "<strong>acme</strong>"):
        assert (mark in members, mark in own) == (True, False), mark
    assert "<select" not in service.guest.get("/workspace/docs").text
