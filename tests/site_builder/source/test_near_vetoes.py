import pytest

from site_builder.source.frontmatter import read_note
from site_builder.source.properties import veto

VETOES = ["publish: false", "draft: true", "status: draft", "status: 草稿", "visibility: private", "Draft：是"]
PLACES = [
    "---\ntags: [a]\n---\n---\n@\n---\ntext",
    "---\ntags: [a]\n---\n\n\n---\ntitle: T\n\n@\n---",
    "---\ntags: [a]\n------\n@\n---\ntext",
    "---\ntags: [a]\n---\n@\n\ntext",
    "---\n---\n@\n---\ntext",
    "%% from the template %%\n---\n@\n---\ntext",
    "<!-- a\n\nb -->\n\n---\n@\n\ntext",
    "<%* await tp.file.rename('a') -%>\n---\n@\n---",
    "%% a %%\n---\n📅 due: today\n@\n---",
    "\u200b---\n@\n---\ntext",
    "\n\ufeff\n\u3000---\n@\n---\ntext",
    "    ---\n    @\n    ---\ntext",
    "# Title\n\n---\ntags:\n  - a\n@\n---\ntext",
    "```\ncode\n```\nsome text---\n@\n---\ntext",
    "——\n@\n——\ntext",
    "－－－\n@\n－－－\ntext",
    "--\n@\n--\ntext",
    "***\n@\n***\ntext",
    "---yaml\n@\n---\ntext",
    "--- @ ---\ntext",
    "+++\n@\n+++\ntext",
    "Title: T\n@\n\ntext",
    "<!--\n@\n-->\ntext",
    "---\nsummary: >\n  Some words\n  @\n---\ntext",
    "---\ntags:\n  @\n---\ntext",
    "---\ntags:\n  - a\n  - @\n---\ntext",
]


def found(text, audience="public"):
    return veto(read_note(text.encode())[1], audience)


@pytest.mark.parametrize("place", PLACES)
def test_a_veto_in_the_wrong_place_holds_and_knows_its_line(place):
    for typed in VETOES:
        held = found(place.replace("@", typed))
        assert held and held.line == place.count("\n", 0, place.index("@")) + 1, typed


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\nstatus: #draft\n---", 2),
        ("---\nstatus: # 草稿\n---", 2),
        ("---\nstatus: open #draft\n---", 2),
        ("---\nstatus:\n  - #draft\n---", 3),
        ("---\ndraft: #true\n---", 2),
        ("---\nstatus: “draft”\n---", 2),
        ("---\nstatus: 草稿，待审\n---", 2),
        ("---\nstatus: draft\u200b\n---", 2),
        ("---\ntitle: Plan\n publish:false\n---", 3),
        ("---\ntitle: Plan\n\u200bpublish: false\n---", 3),
        ("---\ntitle: Plan\n\u3000draft: true\n---", 3),
        ("---\nｐｕｂｌｉｓｈ: false\n---", 2),
        ("---\npublish:: false\n---", 2),
        ("---\n{title: T, publish:false}\n---", 2),
        ('+++\ntags = [\n"a",\n]\n\ndraft = true # for now\n+++', 6),
        ('+++\nstatus = "draft"\n+++', 2),
        ('{\n  "title": "T",\n  "draft": true,\n  "a": 1\n}\ntext', 3),
        ('{"title": "T", "publish": false}\n\ntext', 1),
        ("draft:: true\n\n- text", 1),
        ("# Plan\nstatus:: #draft", 2),
        ("# Plan\n\n- owner:: Ann\n- **Status**:: draft\n\ntext", 4),
        ("---\ntags: [a]\n---\n# Plan\n[publish:: false]\n", 5),
        ("---\nstatus: draft (v2)\n---", 2),
        ("---\nstatus: 草稿（待审）\n---", 2),
        ("---\nstatus: draft/outline\n---", 2),
        ("%% a %%\n---\npublish: later\n---", 3),
        ("%% a %%\n---\nstatus:\n  - draft\n---", 3),
    ],
)
def test_a_veto_in_the_wrong_form_holds(text, line):
    assert found(text).line == line


@pytest.mark.parametrize(
    "text",
    [
        "```yaml\n---\npublish: false\n---\n```",
        "---\ntitle: T\n---\n````md\n```\n---\ndraft: true\n---\n```\n````",
        "- Like this:\n  ~~~\n  +++\n  draft = true\n  +++\n  ~~~",
        "Like this:\n\n    ---\n    publish: false\n    ---",
        "<pre>\n---\npublish: false\n---\n</pre>",
        "> ---\n> publish: false\n> ---",
        "`publish: false` hides a note.",
        "publish: false hides a note.",
        "- publish: false\n- draft: true",
        "# Decision\n\nStatus: Draft\n\n---\n\nStatus: Draft\n\n---",
        "# Fields\n\n`publish:: false` hides a note.\n\n- [ ] Write it [status:: draft]",
        "# Fields\n\n    publish:: false",
        "Visibility: poor\nDraft: 2.5 m\n\nWe sailed.",
        "Log\n\n---\nVisibility: poor\n---",
        "%% Set publish: false to hide this. %%\ntext",
        "---\ntitle: T\n# publish: false\nstatus: done # draft\ndraft: false #true\n---",
        "---\nstatus: # draft, review or done\n---",
        "---\ntitle: 'publish: false'\nsummary: >\n  What\n  publish: false does\n---",
        "---\nreview:\n  status: draft\nversions:\n  - name: two\n    draft: true\n---",
        "---\nstatus: not a draft\ndrafts: 1\npublisher: no\npublish:\n  - true\n---",
        "+++\ndraft = false\npublish = true\nvisibility = 'public'\n+++",
        "%% a %%\n---\npublish:\n  - yes\ndraft:\ntitle: T\n---",
    ],
)
def test_prose_code_and_harmless_properties_hold_nothing_back(text):
    assert found(text) is None


def test_a_near_veto_binds_the_same_audiences_as_a_veto():
    assert not found("+++\npublish = false\n+++", "internal")
    assert found("+++\ndraft = true\n+++", "internal")
