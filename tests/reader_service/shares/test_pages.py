"""What an outsider gets."""

import re

import pytest

from site_builder.snapshot.model import sha256
from tests.reader_service.shares.office import NOTES, PHOTO, SHARES, share
from tests.site_builder.attachments.samples import has_position


def opened(service, path):
    return service.outsider.get(share(service.ann, path)["url"]).raise_for_status()


def file_url(link, name):
    data = NOTES[name]
    return f"{link['url']}/{sha256(data.encode() if isinstance(data, str) else data)}"


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("Offer.md", ["For you.", "Thirty days net.", "Roadmap", "our list", "Ann Lee", "#autumn", "sales", "<math"]),
        ("Board.canvas", ["Thirty days net.", "Roadmap"]),
        ("Report.md", ["Ours is", "Big deal", ">Bo<"]),
    ],
)
def test_a_page_has_its_text_and_nothing_internal(service, path, words):
    page = opened(service, path)
    assert [word for word in words if word not in page.text] == []
    for internal in ("walrus", "inner/", "Pricing", "Salaries", "scan", "pressmark:", "/workspace", "csrf"):
        assert internal not in page.text
    addresses = re.findall(r' (?:href|src)="([^"]*)"', page.text)
    assert [url for url in addresses if not url.startswith(("#", "/static/", page.url.path))] == []


def test_a_link_within_the_page_stays(service):
    assert 'href="#terms"' in opened(service, "Offer.md").text


def test_a_page_is_the_same_for_a_member_and_in_its_preview(service):
    link = share(service.ann, "Report.md")
    preview = service.ann.get("/workspace/shares/preview", params={"path": "Report.md"})
    assert service.outsider.get(link["url"]).text == service.ann.get(link["url"]).text == preview.text


def test_nothing_is_indexed_cached_framed_or_referred_to(service):
    link = share(service.ann, "Offer.md")
    page = service.outsider.get(link["url"])
    for answer in (page, service.outsider.get(file_url(link, "photo.jpg")), service.outsider.get("/share/wrong")):
        assert answer.headers["referrer-policy"] == "no-referrer"
        assert "noindex" in answer.headers["x-robots-tag"]
        assert answer.headers["cache-control"] == "private, no-store"
        assert "set-cookie" not in answer.headers
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_attachments_lose_their_metadata_and_scripts(service):
    link = share(service.ann, "Offer.md")
    photo, logo = (service.outsider.get(file_url(link, name)).raise_for_status() for name in ("photo.jpg", "logo.svg"))
    assert (has_position(PHOTO), has_position(photo.content)) == (True, False)
    assert "walrus" not in logo.text
    assert logo.headers["content-security-policy"].startswith("sandbox;")
    part = service.outsider.get(file_url(link, "photo.jpg"), headers={"Range": "bytes=10-199"})
    assert (part.status_code, part.content) == (206, photo.content[10:200])


@pytest.mark.parametrize("name", ["scan.png", "plan.png", "broken.svg", "Offer.md"])
def test_no_other_file_is_served_nor_one_that_cannot_be_stripped(service, name):
    assert service.outsider.get(file_url(share(service.ann, "Offer.md"), name)).status_code == 404


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("Offer.md", {"Ann Lee": "link", "Conditions": "embed", "Roadmap": "link"}),
        ("Board.canvas", {"Conditions": "embed", "Roadmap": "link"}),
        ("Report.md", {"Big deal": "query"}),
        ("inner/Pricing.md", {}),
    ],
)
def test_the_preview_names_the_notes_that_the_page_shows(service, path, shown):
    preview = service.ann.get(f"{SHARES}/preview", params={"path": path}).json()
    assert {note["title"]: note["how"] for note in preview["shown"]} == shown
    assert preview["snapshot_id"] == service.snapshot_id


def test_the_preview_names_the_properties_that_queries_go_without(service):
    service.publish({"content/Digest.md": "![[Report]]"})
    paths = ("Report.md", "Digest.md", "Offer.md")
    previews = [service.ann.get(f"{SHARES}/preview", params={"path": path}).json() for path in paths]
    assert [preview["unlisted_properties"] for preview in previews] == [["margin"], ["margin"], []]
