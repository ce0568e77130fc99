"""Text flows into a note only if all of that note's readers may read its source."""

import json

import pytest

from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.vault import read_vault
from tests.site_builder.query.vaults import vault_of
from tests.workspaces import access_file, make_workspace, pressmark, write

SECRET = "walrus"
AREAS = access_file(
    ("HR/**", ["hr", "board"]), ("Board/**", ["board"]), ("Vendors/**", ["everyone", "vendors"], {"guests": True})
)
NOTES = {
    "../manifests/access.json": json.dumps(AREAS),
    "HR/pay.md": f"---\ntitle: {SECRET} title\nband: {SECRET}\n---\n## Bands\n\n{SECRET} ^it\n\n- [ ] {SECRET} #todo",
    "HR/rates.base": f"views:\n  - type: table\n    order: [formula.f]\nformulas:\n  f: '\"{SECRET}\"'",
    "Board/a.md": "",
    "Vendors/a.md": "",
    "team.md": "team words",
    "site.md": "---\nowner: unlisted words\n---\nsite words",
}
CARD = {"id": "a", "type": "file", "file": "HR/pay.md", "x": 0, "y": 0, "width": 200, "height": 100}
WAYS = [
    "![[pay]]",
    "![[pay#Bands]]",
    "![[pay#^it]]",
    "[![[pay]]](https://example.org)",
    "![[rates.base]]",
    "```dataview\nTABLE band\n```",
    "```dataview\nTASK\n```",
    "`= [[pay]].band`",
    "```base\nviews:\n  - type: table\n    order: [band]\n```",
]


def made_with(notes, config=""):
    return make_snapshots(vault_of(NOTES | notes, config, public={"documents": ["site.md"]}))


def shown(made, path):
    document = made.internal.documents[path]
    return made.internal.html(document) + made.internal.markdown(document)


@pytest.mark.parametrize("way", WAYS)
def test_a_closed_note_shows_only_where_all_readers_may_read_it(way):
    hosts = {"open.md": False, "Vendors/b.md": False, "HR/b.md": True, "Board/b.md": True}
    made = made_with(dict.fromkeys(hosts, way) | {"through.md": "![[open]]", "Board/through.md": "![[open]]"})
    hosts |= {"through.md": False, "Board/through.md": True}
    assert {path: SECRET in shown(made, path) for path in hosts} == hosts
    assert [each for each in made.diagnostics if each.severity == "error"] == []


def test_a_card_of_a_canvas_shows_neither_the_text_nor_the_title(tmp_path):
    boards = dict.fromkeys(("map.canvas", "HR/map.canvas"), json.dumps({"nodes": [CARD]}))
    listed = {"../manifests/internal-documents.json": {"version": 1, "documents": ["**/*.md", "**/*.canvas"]}}
    root = make_workspace(tmp_path, NOTES | boards, public={"documents": []})
    write(root / "content", listed)
    made = make_snapshots(read_vault(root))
    assert [SECRET in shown(made, path) for path in boards] == [False, True]


def test_a_withheld_embed_looks_like_a_missing_one_and_warns_while_a_link_stays():
    made = made_with({"a.md": "![[pay]]", "b.md": "![[nothing]]", "c.md": "[[pay#Bands]]"})
    assert shown(made, "a.md") == shown(made, "b.md")
    assert [(each.code, each.path) for each in made.diagnostics] == [
        ("embed_withheld", "content/a.md"),
        ("broken_embed", "content/b.md"),
    ]
    assert "pressmark:document/HR/pay.md#bands" in shown(made, "c.md")


def test_a_page_for_guests_takes_in_public_notes_and_listed_properties_alone():
    text = "![[team]] ![[site]]\n\n```dataview\nTABLE owner\n```"
    made = made_with({"Vendors/b.md": text, "b.md": text})
    words = ("team words", "unlisted words", "site words")
    assert [word in shown(made, "Vendors/b.md") for word in words] == [False, False, True]
    assert all(word in shown(made, "b.md") for word in words)


def test_a_snippet_flows_as_an_embed_does():
    hosts = dict.fromkeys(
        ("a.md", "Board/b.md", "Vendors/b.md"), '--8<-- "content/HR/pay.md"\n--8<-- "content/team.md"'
    )
    made = made_with(hosts, "markdown.mkdocs = true")
    assert [SECRET in shown(made, path) for path in hosts] == [False, True, False]
    assert ["team words" in shown(made, path) for path in hosts] == [True, True, False]


def test_the_aliases_of_a_closed_note_do_not_count():
    alias = "---\naliases: [plan]\n---\n"
    made = made_with(
        {
            "HR/b.md": alias,
            "b.md": alias,
            "a.md": "[[plan]]",
            "HR/c.md": "---\naliases: [own]\n---\n",
            "c.md": "[[own]]",
        }
    )
    assert [made.internal.documents[path].links for path in ("a.md", "c.md")] == [("b.md",), ()]


def test_the_index_lists_only_what_the_home_notes_readers_may_read(tmp_path):
    home = {"index.md": "<!-- index:start -->\n<!-- index:end -->\n"}
    root = make_workspace(tmp_path, NOTES | home, public={"documents": []})
    assert pressmark(root, "index").returncode == 0
    written = (root / "content/index.md").read_text()
    assert [name in written for name in ("team.md", "Vendors/a.md", "HR/", "Board/", SECRET)] == [True, True] + [
        False
    ] * 3
