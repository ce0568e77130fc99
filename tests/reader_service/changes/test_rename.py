import json
from unittest.mock import ANY

import pytest

from reader_service.errors import ServiceError
from tests.reader_service.changes.plans import INTERNAL, NOTHING, STRICT, build, draft, plan, renaming
from tests.site_builder.drawings.files import canvas, card, drawing, element
from tests.workspaces import make_workspace

pytestmark = pytest.mark.one_database

OLD = "---\naliases: [Elder]\n---\n# Part\n\nText ^id\n"
BODIES = {
    "[[Old]] [[old|label]]": "[[New one]] [[New one|label]]",
    "![[Old#Part]] [[Old#^id]]": "![[New one#Part]] [[New one#^id]]",
    "[[a/Old]] [[Old.md]] [[../a/Old]] [[/a/Old]]": "[[c/New one]] [[New one.md]] [[../c/New one]] [[/c/New one]]",
    '[x](../a/Old.md#Part "t") [y](<../a/Old.md>)': '[x](../c/New%20one.md#Part "t") [y](<../c/New one.md>)',
    "[x](a/Old.md) [y](Old.md)": "[x](c/New%20one.md) [y](New%20one.md)",
    "[x][n] [y][n]\n\n[n]: ../a/Old.md": "[x][n] [y][n]\n\n[n]: ../c/New%20one.md",
    '<a href="../a/Old.md">Old</a>': '<a href="../c/New%20one.md">Old</a>',
    "> | a |\n> |-|\n> | 😀 [[Old\\|x]] |": "> | a |\n> |-|\n> | 😀 [[New one\\|x]] |",
    "Old[^1] `[[Old]]` [[Elder]]\n\n[^1]: [[Old]]": "Old[^1] `[[Old]]` [[Elder]]\n\n[^1]: [[New one]]",
    "---\n标题: 😀\nrelated: [a/Old.md, '[[Old|x]]'] # [[Old]]\n---\n": (
        "---\n标题: 😀\nrelated: [c/New one.md, '[[New one|x]]'] # [[Old]]\n---\n"
    ),
    "---\nrelated: Elder, Old\nup: [[Old]]\ntitle: Old\n---\n": (
        "---\nrelated: Elder, New one\nup: [[New one]]\ntitle: Old\n---\n"
    ),
    '---\nsupersedes:\n  - "[x](../a/Old.md)"\n---\n': '---\nsupersedes:\n  - "[x](../c/New%20one.md)"\n---\n',
    "---\nBy: [[Old]]\nby:\n  - [[Old|x]]\n  - '[[Old#Part]]'\nall: [[[Old]], [[Elder]]]\n---\n": (
        "---\nBy: [[New one]]\nby:\n  - [[New one|x]]\n  - '[[New one#Part]]'\nall: [[[New one]], [[Elder]]]\n---\n"
    ),
    '---\ncast:\n  - {who: "[[Old]]", as: Old}\nsee: A [[Old]] and [x](../a/Old.md), not Old\n---\n': (
        '---\ncast:\n  - {who: "[[New one]]", as: Old}\nsee: A [[New one]] and [x](../c/New%20one.md), not Old\n---\n'
    ),
    '---\nsee: "[x](Old.md \\"t\\")"\nlog: |\n  [[Old]]\n  ![[Old]]\n---\n': (
        '---\nsee: "[x](New%20one.md \\"t\\")"\nlog: |\n  [[New one]]\n  ![[New one]]\n---\n'
    ),
    "by:: [[Old]]\n\nA [to:: [[Old]]] b": "by:: [[New one]]\n\nA [to:: [[New one]]] b",
}


def renamed(tmp_path, notes, old, new, *others, **manifests):
    root = make_workspace(tmp_path, notes, NOTHING, config=STRICT, **manifests)
    edits = plan(root, renaming(root, old, new), *others).edits
    build(root, edits)
    return {path.removeprefix("content/"): data for path, data in edits.items()}


def test_each_link_follows_in_the_style_that_it_was_typed_in(tmp_path):
    notes = {f"b/{number}.md": body for number, body in enumerate(BODIES)}
    edits = renamed(tmp_path, {"a/Old.md": OLD, **notes}, "a/Old.md", "c/New one.md")
    expected = {path: BODIES[body].encode() for path, body in notes.items()}
    assert edits == {INTERNAL: ANY, "a/Old.md": None, "c/New one.md": OLD.encode(), **expected}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_encoding_mark_and_mixed_line_ends_stay(tmp_path, encoding):
    text = "\ufeff---\r\nrelated: {0}\n---\r\n\r\n[[{0}]]\r[[{0}]]\r\n\n[[{0}]]"
    edits = renamed(tmp_path, {"Old.md": "", "a.md": text.format("Old").encode(encoding)}, "Old.md", "新.md")
    assert edits["a.md"] == text.format("新").encode(encoding)


def test_a_link_that_yaml_has_wrapped_follows(tmp_path):
    notes = {"Old name.md": "", "a.md": "---\nsee: >-\n  Read [[Old\n  name]] first\n---\n"}
    assert renamed(tmp_path, notes, "Old name.md", "New.md")["a.md"] == b"---\nsee: >-\n  Read [[New]] first\n---\n"


def test_a_moved_note_keeps_its_bases_and_their_views(tmp_path):
    base = "views:\n  - {type: table, name: All}\n"
    notes = {"a/Old.md": "![[./Books.base#All]]\n\n![[Books.base#All]]", "a/Books.base": base}
    edits = renamed(tmp_path, notes, "a/Old.md", "b/Old.md")
    assert edits["b/Old.md"] == b"![[../a/Books.base#All]]\n\n![[Books.base#All]]"


def test_a_moved_note_keeps_its_own_relative_links(tmp_path):
    notes = {"a/Old.md": "![](p.png) [[./Near]] [[Near]] [[#Top]]\n# Top", "a/p.png": b"p", "a/Near.md": ""}
    edits = renamed(tmp_path, notes, "a/Old.md", "b/c/Old.md")
    assert edits["b/c/Old.md"] == b"![](../../a/p.png) [[../../a/Near]] [[Near]] [[#Top]]\n# Top"


def test_links_that_the_new_name_would_capture_keep_their_targets(tmp_path):
    notes = {"Old.md": "", "far/Plan.md": "", "near/a.md": "[[Plan]] [[Old]]"}
    assert renamed(tmp_path, notes, "Old.md", "near/Plan.md")["near/a.md"] == b"[[far/Plan]] [[Plan]]"


def test_a_rename_may_change_only_the_letter_case(tmp_path):
    edits = renamed(tmp_path, {"old.md": "Text", "a.md": "[[old]]"}, "old.md", "Old.md")
    assert edits == {INTERNAL: ANY, "old.md": None, "Old.md": b"Text", "a.md": b"[[Old]]"}


def test_other_drafts_of_the_publish_follow_too_and_unlisted_notes_do_not(tmp_path):
    notes, internal = {"Old.md": "", "a.md": "", "unlisted.md": "[[Old]]"}, {"documents": ["Old.md", "a.md"]}
    edits = renamed(tmp_path, notes, "Old.md", "New.md", draft("b.md", "[[Old]]"), internal=internal)
    assert json.loads(edits.pop(INTERNAL))["documents"] == ["New.md", "a.md", "b.md"]
    assert edits == {"Old.md": None, "New.md": b"", "b.md": b"[[New]]"}


def test_a_pointer_page_moves_without_its_source(tmp_path):
    page = "---\ntype: pointer\nsource: {}README.md\n---\n"
    notes = {"Old.md": page.format("../"), "../README.md": "[me](content/Old.md)"}
    root = make_workspace(tmp_path, notes, NOTHING, {"documents": ["**/*.md"], "sources": ["README.md"]})
    assert plan(root, draft("Old.md", notes["../README.md"], renamed_to="a/New.md")).edits == {
        INTERNAL: ANY,
        "content/Old.md": None,
        "content/a/New.md": page.format("../../").encode(),
        "README.md": b"[me](content/a/New.md)",
    }


def test_a_name_with_punctuation_is_quoted_as_yaml_needs(tmp_path):
    notes = {"Old.md": "", "a.md": "---\nrelated: [Old.md, '[[Old]]']\n---\n"}
    edits = renamed(tmp_path, notes, "Old.md", "It's, so.md")
    assert edits["a.md"] == b"---\nrelated: [\"It's, so.md\", '[[It''s, so]]']\n---\n"


def test_a_rename_that_a_link_cannot_follow_is_refused(tmp_path):
    with pytest.raises(ServiceError, match="cannot be made to follow"):
        renamed(tmp_path, {"Old.md": "", "a.md": "---\nrelated: Old, Old\n---\n"}, "Old.md", "One, two.md")


def test_a_rename_never_replaces_a_note(tmp_path):
    with pytest.raises(ServiceError, match="taken"):
        renamed(tmp_path, {"Old.md": "", "a.md": ""}, "Old.md", "a.md")


PUBLIC_LINKS = {
    '---\nowner: "[[Old]]"\nunlisted: "[[Old]]"\n---\n': '---\nowner: "[[Fired|Old]]"\nunlisted: "[[Fired]]"\n---\n',
    "---\nsummary: Ask [[hr/Old#Part]]\nowner:\n  - [[Old]]\n---\n": (
        "---\nsummary: Ask [[hr/Fired#Part|hr/Old > Part]]\nowner:\n  - [[Fired|Old]]\n---\n"
    ),
    "---\nrelated: Old\n---\n": '---\nrelated: "[[Fired|Old]]"\n---\n',
    "[[Old]] [[Old|x]] ![[Old]] [y](Old.md)": "[[Fired|Old]] [[Fired|x]] ![[Fired]] [y](Fired.md)",
    "| a |\n|-|\n| [[Old]] [[Old\\|x]] |": "| a |\n|-|\n| [[Fired\\|Old]] [[Fired\\|x]] |",
}


def test_renaming_an_internal_note_keeps_its_new_name_off_the_site(tmp_path):
    notes = {f"open/{number}.md": text for number, text in enumerate(PUBLIC_LINKS)}
    config = 'links.broken = "warn"\nsite.properties = ["owner", "related"]'
    others = {"hr/Old.md": OLD, "hr/a.md": "[[Old]]"}
    root = make_workspace(tmp_path, notes | others, {"documents": ["open/*.md"]}, config=config)
    edits = plan(root, renaming(root, "hr/Old.md", "hr/Fired.md")).edits
    assert [edits[f"content/{path}"].decode() for path in notes] == list(PUBLIC_LINKS.values())
    assert edits["content/hr/a.md"] == b"[[Fired]]"
    public = build(root, edits).public
    pages = public.documents.values()
    assert "Fired" not in "".join(f"{page!r}{public.html(page)}{public.markdown(page)}" for page in pages)


@pytest.mark.parametrize(("new", "link"), [("open/New.md", b"[[New]]"), ("hr/New.md", b"[[New|Old]]")])
def test_a_public_link_shows_a_new_name_only_if_the_note_stays_public(tmp_path, new, link):
    root = make_workspace(tmp_path, {"open/Old.md": "", "open/a.md": "[[Old]]"}, {"documents": ["open/*.md"]})
    assert plan(root, renaming(root, "open/Old.md", new)).edits["content/open/a.md"] == link


def test_the_internal_manifests_redirects_follow_a_rename(tmp_path):
    internal = {"documents": ["**/*.md"], "redirects": {"Oldest.md": "Old.md"}}
    root = make_workspace(tmp_path, {"Old.md": ""}, NOTHING, internal)
    edits = plan(root, renaming(root, "Old.md", "New.md")).edits
    assert build(root, edits).internal.manifest.redirects == {"Oldest.md": "New.md", "Old.md": "New.md"}


def test_a_link_to_a_folder_follows_its_note(tmp_path):
    root = make_workspace(tmp_path, {"guide/index.md": "", "A.md": "[x](guide/)"}, NOTHING, config=STRICT)
    edits = plan(root, renaming(root, "guide/index.md", "guide/Start.md")).edits
    assert build(root, edits).internal.documents["A.md"].links == ("guide/Start.md",)


@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_a_canvas_follows_in_its_cards_and_its_texts(tmp_path, ensure_ascii):
    def plan_with(path, name):
        cards = card("1", "file", file=path), card("2", text=f'😀 "é"\n[[{name}|x]] `[[旧]]`')
        return canvas(*cards, ensure_ascii=ensure_ascii)

    notes, internal = {"旧.md": "", "Plan.canvas": plan_with("旧.md", "旧")}, {"documents": ["*.canvas", "**/*.md"]}
    edits = renamed(tmp_path, notes, "旧.md", "a/New.md", internal=internal)
    assert edits["Plan.canvas"].decode() == plan_with("a/New.md", "New")


def test_a_drawing_follows_in_the_sections_that_the_plugin_trusts(tmp_path):
    def drawing_with(name):
        sections = f"See [[{name}]] ^text0001\n\n## Element Links\nshape001: [[{name}]]\n"
        elements = element("text0001", "text", rawText="[[Old]]"), element("shape001", "ellipse", link="[[Old]]")
        return drawing(*elements, own=f"[[{name}]]\n\n", sections=sections)

    edits = renamed(tmp_path, {"Old.md": "", "D.excalidraw.md": drawing_with("Old")}, "Old.md", "New.md")
    assert edits["D.excalidraw.md"].decode() == drawing_with("New")


def test_links_within_mkdocs_containers_and_the_names_of_snippets_follow(tmp_path):
    text = (
        '!!! note "[a](Old.md)"\n    === "T"\n\n        Term\n        :   [b](Old.md){ .c }\n\n'
        '<p markdown>[d](../Old/)</p>\n\n```\n--8<-- "content/Old.md:1:2"\n```\n--8<-- "content/Old.md"\n'
    )
    config = STRICT + "[markdown]\nmkdocs = true\n"
    root = make_workspace(tmp_path, {"Old.md": "[e](A.md)", "A.md": text}, NOTHING, config=config)
    edits = plan(root, renaming(root, "Old.md", "New.md")).edits
    build(root, edits)
    assert edits["content/A.md"].decode() == text.replace("../Old/", "New").replace("Old", "New")
