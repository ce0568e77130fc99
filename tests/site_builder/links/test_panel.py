import json

import pytest

from tests.site_builder.query.vaults import built


def panel(snapshot, path="A.md"):
    rows = snapshot.documents[path].panel or ()
    return {
        row.name: (row.type, [[(s.text, s.url) if s.url else s.text for s in each] for each in row.values])
        for row in rows
    }


@pytest.mark.parametrize(
    ("typed", "declared", "kind", "values"),
    [
        ("1.10", None, "number", [["1.10"]]),
        ("007", None, "text", [["007"]]),
        ('"12"', None, "text", [["12"]]),
        ('"12"', "number", "number", [["12"]]),
        ("12", "text", "text", [["12"]]),
        ("many", "number", "text", [["many"]]),
        ("True", None, "checkbox", [["true"]]),
        ("no", None, "text", [["no"]]),
        ("2026-02-03", None, "date", [["2026-02-03"]]),
        ("2026-02-30", "date", "text", [["2026-02-30"]]),
        ("2026-02-03 09:30", None, "datetime", [["2026-02-03T09:30"]]),
        ("one", "multitext", "list", [["one"]]),
        ("[a, null, [b, c]]", None, "list", [["a"], ["b, c"]]),
        ("{size: 3}", None, "list", [["size: 3"]]),
        ("~", None, "text", []),
        ("a %%b%%", None, "text", [["a"]]),
        ("See https://example.org/a.", None, "text", [["See ", ("https://example.org/a",) * 2, "."]]),
    ],
)
def test_a_property_is_typed_as_in_obsidian(typed, declared, kind, values):
    types = {".obsidian/types.json": json.dumps({"types": {"Field": declared}})} if declared else {}
    assert panel(built({"A.md": f"---\nfield: {typed}\n---\n", **types}).public) == {"field": (kind, values)}


def test_only_the_links_of_shown_properties_make_backlinks_and_bring_attachments():
    note = '---\nauthor: "[[B#Life]]"\ncover: "[[c.png]]"\nreviewer: "[[C]]"\nscan: "[[s.png]]"\n---\n'
    notes = {"A.md": note, "B.md": "## Life", "C.md": "", "c.png": b"c", "s.png": b"s"}
    site = built(notes, config='site.properties = ["Author", "cover"]')
    assert panel(site.public)["author"] == ("text", [[("B > Life", "pressmark:document/B.md#life")]])
    assert (list(site.public.backlinks), list(site.public.attachments)) == (["B.md"], ["c.png"])
    assert (list(site.internal.backlinks), list(site.internal.attachments)) == (["B.md", "C.md"], ["c.png", "s.png"])


@pytest.mark.parametrize("link", ["[[Closed|someone]]", "[someone](Closed.md)", "[[Missing#Part|someone]]"])
def test_a_link_that_leaves_the_audience_is_its_label_and_no_fault(link):
    site = built({"A.md": f'---\nby: "{link}"\n---\n', "Closed.md": ""}, public={"documents": ["A.md"]})
    assert (panel(site.public), site.faults) == ({"by": ("text", [["someone"]])}, [])
