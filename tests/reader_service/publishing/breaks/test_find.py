import pytest

from site_builder.areas import Reader
from tests.reader_service.publishing.breaks.changing import causes, change

GUIDE = "---\naliases: [Handbook]\n---\n# The guide\n\n## Setup\n\nRun it. ^run\n\n## Usage\n\nUse it daily.\n"
LINKS = "# Start here\n\n[[Guide]] [[Handbook]] ![[Guide#Setup]] [[Guide#^run]] [[Nowhere]] [[Guide#Never]]\n"
NOTES = {"Guide.md": GUIDE, "Start.md": LINKS}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GUIDE + "\nMore.\n", {}),
        (GUIDE.replace("## Setup", "## SETUP!"), {}),
        (None, dict.fromkeys(["Guide", "Handbook", "Guide#Setup", "Guide#^run"], "deleted")),
        (GUIDE.replace("Handbook", "Manual"), {"Handbook": "alias_removed"}),
        (GUIDE.replace(" ^run", ""), {"Guide#^run": "block_removed"}),
        (GUIDE.replace("## Setup\n", ""), {"Guide#Setup": "heading_removed"}),
        (GUIDE.replace("Setup", "Install"), {"Guide#Setup": "heading_changed"}),
        (
            GUIDE.replace("aliases", "draft: true\naliases"),
            dict.fromkeys(["Guide", "Handbook", "Guide#Setup", "Guide#^run"], "unpublished"),
        ),
    ],
)
def test_only_what_the_change_breaks_is_told(tmp_path, text, expected):
    found = change(tmp_path, NOTES, {"Guide.md": text}).breaks
    assert {each.link: each.cause for each in found} == expected
    assert all((each.title, each.target_title, each.line) == ("Start here", "The guide", 3) for each in found)


def test_a_link_that_slides_to_a_namesake_or_meets_a_second_alias_is_told(tmp_path):
    notes = NOTES | {"old/Plan.md": "", "Plan.md": "", "Start.md": "[[Plan]] [[Handbook]]"}
    found = change(tmp_path, notes, {"Plan.md": None, "New.md": "---\naliases: Handbook\n---\n"})
    assert causes(found) == [("Start.md", "Plan", "deleted"), ("Start.md", "Handbook", "alias_shared")]


def test_links_in_properties_to_pictures_and_from_the_site_count(tmp_path):
    start = '---\nowner: "[[Ann]]"\nrelated: [Ann]\n---\n![[a.png]] [[Guide]]\n'
    notes = NOTES | {"Start.md": start, "Ann.md": "", "a.png": b"x"}
    found = change(tmp_path, notes, {"Ann.md": None, "a.png": None, "Guide.md": "---\npublish: false\n---\n"})
    assert [(each.line, each.cause) for each in found.breaks] == [
        *((line, "deleted") for line in (2, 3, 5)),
        (5, "not_public"),
    ]


def test_a_rename_breaks_only_the_links_that_were_not_retyped(tmp_path):
    notes = NOTES | {"Late.md": "[[Guide]]"}
    edits = {"Guide.md": None, "Book.md": GUIDE, "Start.md": LINKS.replace("Guide", "Book")}
    found = change(tmp_path, notes, edits, moves={"Book.md": "Guide.md"})
    assert causes(found) == [("Late.md", "Guide", "moved")]


def test_a_hidden_note_is_neither_a_source_nor_a_target(tmp_path):
    notes = {"Guide.md": GUIDE, "HR/Pay.md": "[[Guide#Setup]]", "Start.md": "[[Pay]]"}
    edits = {"Guide.md": GUIDE.replace("Setup", "Install"), "Pay.md": "New"}
    options = {"areas": [{"name": "HR", "documents": ["HR/**"], "read": ["hr"]}], "public": {"documents": []}}
    outsider = change(tmp_path / "a", notes, edits, reader=Reader(), **options)
    assert (outsider.breaks, outsider.mends, outsider.edits) == ([], [], {})
    insider = change(tmp_path / "b", notes, edits, reader=Reader(frozenset(["hr"])), **options)
    assert causes(insider) == [("HR/Pay.md", "Guide#Setup", "heading_changed"), ("Start.md", "Pay", "leads_elsewhere")]
