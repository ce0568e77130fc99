import pytest

STRICT = {"config": ""}


def test_a_section_runs_to_the_next_heading_of_its_rank(build):
    built = build({"A.md": "![[B#Two]]", "B.md": "# One\nfirst\n## Two\nsecond\n### Deep\nthird\n## Three\nfourth"})
    assert built.page().select_one(".embed-content").get_text().split() == ["Two", "second", "Deep", "third"]
    assert built.markdown().strip() == "## Two\nsecond\n### Deep\nthird"
    assert built.public.documents["A.md"].sections == ()


def test_inner_links_resolve_from_the_embedded_note(build):
    built = build({"A.md": "![[far/B]]", "far/B.md": "[next](C.md) [[#H|here]]\n# H", "far/C.md": "", "C.md": ""})
    assert built.links() == {"next": "far/C.md", "here": "far/B.md#h"}
    assert built.public.backlinks == {"far/B.md": ["A.md"], "far/C.md": ["far/B.md"]}


def test_ids_and_footnotes_stay_unique(build):
    built = build({"A.md": "![[B]]\n\n![[B]]\n\n## Same\nmine[^1]\n\n[^1]: a", "B.md": "## Same\nx[^1] ^k\n\n[^1]: b"})
    page = built.page()
    ids = [element["id"] for element in page.select("[id]")]
    assert len(ids) == len(set(ids))
    assert not page.find(id="same").find_parent(class_="embed")
    notes = [page.find(id=mark["href"][1:]).get_text().strip() for mark in page.select(".footnote-ref a")]
    assert notes == ["b", "b", "a"]
    assert built.markdown().endswith("[^1]: b\n[^2]: a\n")


def test_an_embed_cuts_its_paragraph_in_two(build):
    built = build({"A.md": "before\n![[B]]\nafter ![[B]] end", "B.md": "- item"})
    assert [e.get_text() if e.name == "p" else e.name for e in built.page().find_all(recursive=False)] == [
        "before",
        "div",
        "after ",
        "div",
        "end",
    ]
    assert [line.strip() for line in built.markdown().strip().split("\n\n")] == [
        "before",
        "- item",
        "after",
        "- item",
        "end",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> ![[B]]", "> one | uno\n>\n> two"),
        ("- ![[B]]\n- next", "- one | uno\n\n  two\n\n- next"),
        ("| h |\n|---|\n| ![[B]] |", "| h |\n|---|\n| one \\| uno two |"),
    ],
)
def test_markdown_keeps_an_embed_inside_its_container(build, text, expected):
    assert build({"A.md": text, "B.md": "one | uno\n\ntwo\n"}).markdown().strip() == expected


def test_html_left_open_in_an_embedded_section_does_not_swallow_the_page(build):
    built = build({"A.md": "![[B#One]]\n\nafter", "B.md": "# One\n<details>\n\nin\n\n# Two\n\n</details>"})
    assert built.page().find("p", string="after").parent.name == "[document]"


def test_a_note_may_embed_another_part_of_itself(build):
    built = build({"A.md": "# One\nfact\n# Two\n![[#One]]"}, **STRICT)
    assert built.faults == []
    assert built.page().get_text().count("fact") == 2


@pytest.mark.parametrize("notes", [{"A.md": "# One\n![[#One]]"}, {"A.md": "x[^1]\n\n[^1]: ![[A]]"}])
def test_a_true_cycle_is_an_error_even_where_broken_links_are_warnings(build, notes):
    assert [fault[:3] for fault in build(notes).faults] == [("error", "embed_cycle", "A.md")]


@pytest.mark.parametrize(("depth", "codes"), [(10, set()), (11, {"embed_depth_limit"}), (1200, {"embed_depth_limit"})])
def test_embeds_may_be_ten_deep(build, depth, codes):
    notes = {f"n{n}.md": f"![[n{n + 1}]]" for n in range(depth)} | {f"n{depth}.md": "bottom"}
    assert {diagnostic.code for diagnostic in build(notes).diagnostics} == codes


def test_a_flood_of_embeds_is_refused_before_it_is_written(build):
    notes = {f"n{n}.md": f"![[n{n + 1}]]\n\n" * 1000 for n in range(6)} | {"n6.md": "x" * 30_000}
    assert {diagnostic.code for diagnostic in build(notes).diagnostics} == {"page_limit"}


def test_media_take_their_size_and_fragment(build):
    files = dict.fromkeys(["a.svg", "b.mp3", "c.mp4", "d.pdf"], b"bytes")
    page = build({"A.md": "![[a.svg#icon|40x30]] ![[b.mp3]] ![[c.mp4|320]] ![[d.pdf#page=3]]", **files}).page()
    assert [page.img[name] for name in ("src", "width", "height")] == ["a.svg#icon", "40", "30"]
    assert (page.audio["src"], page.video["width"], page.iframe["src"]) == ("b.mp3", "320", "d.pdf#page=3")


def test_a_flood_is_refused_without_writing_the_pages_just_under_the_limit(build):
    notes = {f"{n}.md": f"![[{n + 1}]]\n\n" * 10 for n in range(8)} | {"8.md": "leaf"}
    built = build(notes)
    assert {code for _, code, _, _ in built.faults} == {"page_limit"}
    assert list(built.public.documents) == ["8.md"]


def test_what_a_note_hides_gives_no_text_link_tag_or_file_even_where_it_is_embedded(build):
    hidden = "<div hidden>\n\n# hush\n\n[[hush]] ![[hush.png]] #hush\n\n</div>\n\n```tasks\n[[hush]]\n```\n\n^query"
    built = build({"A.md": "![[B]]\n\n![[B#^query]]", "B.md": hidden, "hush.png": b"P"})
    assert built.faults == [("warning", "unsupported_block", "B.md", 9)]
    assert "hush" not in repr(built.public.manifest) + str(built.page()) + built.markdown()
    assert [label.get_text()[:12] for label in built.page().select(".placeholder-label")] == ["Tasks query:"] * 2
    assert built.markdown().count("(Tasks query: ") == 2
