import pytest

ONLY_A = {"documents": ["A.md"]}
SVG = "<svg xmlns='http://www.w3.org/2000/svg'/>"


def test_a_link_does_not_slide_to_a_public_namesake(build):
    notes = {"team/A.md": "[[Rota|the rota]]", "team/Rota.md": "private", "open/Rota.md": "public"}
    built = build(notes, public={"documents": ["team/A.md", "open/*.md"]})
    assert built.links("team/A.md") == {}
    assert built.page("team/A.md").get_text().strip() == built.markdown("team/A.md").strip() == "the rota"
    assert built.links("team/A.md", "internal") == {"the rota": "team/Rota.md"}
    assert built.faults == [("warning", "broken_link", "team/A.md", 1)]


def test_broken_links_are_errors_on_their_own_lines_and_said_once(build):
    built = build({"A.md": "---\nrelated: [Gone.md]\n---\none\ntwo [[Lost]]\n\n![[lost.png]] [[#Nowhere]]"}, config="")
    assert built.faults == [
        ("error", "broken_link", "A.md", 2),
        ("error", "broken_link", "A.md", 5),
        ("error", "broken_anchor", "A.md", 7),
        ("error", "broken_embed", "A.md", 7),
    ]


def test_an_alias_counts_only_if_one_note_of_the_audience_has_it_and_no_file_does(build):
    notes = {
        "A.md": "[[Kiln]] [[Twin]] [[Hidden]] [[C|file]]",
        "B.md": "---\naliases: [kiln, Twin, C]\n---",
        "C.md": "---\naliases: Twin\n---",
        "D.md": "---\naliases: [Hidden, Kiln]\n---",
    }
    built = build(notes, public={"documents": ["A.md", "B.md", "C.md"]})
    assert built.links() == {"Kiln": "B.md", "file": "C.md"}
    assert built.links(audience="internal") == {"Hidden": "D.md", "file": "C.md"}


@pytest.mark.parametrize(
    ("fragment", "anchor"),
    [
        ("set-up: WINDOWS!", "set-up-windows"),
        ("set-up-windows", "set-up-windows"),
        ("Notes", "notes"),
        ("Linux#Notes", "notes-1"),
        ("notes-1", "notes-1"),
        ("C++", "c-1"),
        ("C#", "c"),
        ("第一步 安装", "第一步安装"),
        ("^Fact", "^fact"),
        ("own", "own"),
    ],
)
def test_a_fragment_finds_its_place(build, fragment, anchor):
    target = "## Set-up (Windows)\n### Notes\n## Linux\n### Notes\n## C#\n## C++\n## 第一步：安装\nTrue. ^fact\n\n"
    built = build({"A.md": f"[[B#{fragment}|go]]", "B.md": target + '<span id="own">x</span>'})
    assert built.links() == {"go": f"B.md#{anchor}"}
    assert built.page("B.md").find(id=anchor)
    assert built.faults == []


def test_a_missing_heading_links_to_the_page_but_embeds_nothing(build):
    built = build({"A.md": "[[B#Gone|go]]\n\n![[B#Gone]]", "B.md": "whole text"})
    assert built.links() == {"go": "B.md"}
    assert "whole text" not in built.page().get_text() + built.markdown()
    assert len(built.page().select(".unavailable")) == 1


def test_a_pointed_file_links_from_where_it_lives(build):
    notes = {
        "A.md": "---\ntype: pointer\nsource: ../PLAN.md\n---\n## Scope\nmine",
        "../PLAN.md": "## Scope\n[note](content/B.md) [code](src/x.py) [readme](README.md)",
        "../src/x.py": "",
        "../README.md": "",
        "README.md": "",
        "B.md": "[plan](../PLAN.md#scope)",
    }
    public = {"documents": ["**/*.md"], "sources": ["PLAN.md"], "references": ["src/x.py"]}
    built = build(notes, public=public, config='[site]\nrepo_url = "https://example.org/r"\n[links]\nbroken = "warn"')
    assert built.links() == {"note": "B.md", "code": "https://example.org/r/blob/HEAD/src/x.py"}
    assert built.links("B.md") == {"plan": "A.md#scope"}
    assert built.faults == [("warning", "broken_link", "PLAN.md", 2)]
    document = built.public.documents["A.md"]
    assert document.source_path == "PLAN.md"
    assert [(section.anchor, section.lines) for section in document.sections] == [("scope", None), ("scope-1", (1, 2))]


def test_only_attachments_in_use_and_allowed_enter_a_snapshot(build):
    notes = {
        "A.md": '![[a.svg]] <img src="b.svg"> %%![[c.svg]]%% ![[hr/d.svg]] [[e.exe|run]]\n\n[^unused]: ![[f.svg]]',
        **dict.fromkeys(["a.svg", "b.svg", "c.svg", "hr/d.svg", "e.exe", "f.svg"], SVG),
    }
    built = build(notes, public={**ONLY_A, "exclude": ["hr/**"]})
    assert list(built.public.attachments) == ["a.svg", "b.svg"]
    assert list(built.internal.attachments) == ["a.svg", "b.svg", "hr/d.svg"]
    assert "d.svg" not in str(built.page()) + built.markdown()


def test_a_canvas_shows_a_placeholder_and_warns_even_where_broken_links_are_errors(build):
    built = build({"A.md": "![[Board.canvas]]", "Board.canvas": "{}"}, config="")
    assert "Canvas" in built.page().select_one(".placeholder").get_text()
    assert built.faults == [("warning", "unsupported_embed", "A.md", 1)]


def test_properties_show_neither_comments_nor_hidden_targets(build):
    frontmatter = 'summary: "See [[Pay|this]] %%later%%"\nowner: "[[People/Lee|Lee]]"\nroom: 4\nrelated: ["[[Pay]]"]'
    config = '[site]\nproperties = ["Owner"]\n[links]\nbroken = "warn"'
    built = build({"A.md": f"---\n{frontmatter}\n---", "Pay.md": ""}, public=ONLY_A, config=config)
    public, internal = built.public.documents["A.md"], built.internal.documents["A.md"]
    assert (public.summary, public.properties, public.related) == ("See this", {"owner": "Lee"}, ())
    assert (internal.properties, internal.related) == ({"owner": "Lee", "room": "4"}, ("Pay.md",))


def test_a_clone_address_serves_as_repo_url(build):
    built = build(
        {"A.md": "[terms](../LICENSE)", "../LICENSE": "text"},
        public={"documents": ["A.md"], "references": ["LICENSE"]},
        config='[site]\nrepo_url = "https://example.org/team/notes.git"\n',
    )
    assert built.links() == {"terms": "https://example.org/team/notes/blob/HEAD/LICENSE"}
