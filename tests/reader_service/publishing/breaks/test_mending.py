import json

import pytest

from site_builder.areas import Reader
from tests.reader_service.publishing.breaks.changing import change, mended

GUIDE = "# Guide\n\n## Set up\n\nRun it once.\n\n### Linux\n\nUse apt.\n\n## 安装步骤\n\n先下载。\n"
REWORDED = GUIDE.replace("Set up", "First steps (2.0)").replace("安装步骤", "部署 方法")
SPELLINGS = {
    "[[Guide#Set up]]": "[[Guide#First steps (2.0)]]",
    "![[Guide#set up]]": "![[Guide#First steps (2.0)]]",
    "[[ Guide # Set up |how]]": "[[ Guide # First steps (2.0) |how]]",
    "[[Guide#Set up#Linux]]": "[[Guide#First steps (2.0)#Linux]]",
    "[[Guide#guide#Set up]]": "[[Guide#guide#First steps (2.0)]]",
    "|a|\n|-|\n|[[Guide#Set up\\|how]]|": "|a|\n|-|\n|[[Guide#First steps (2.0)\\|how]]|",
    '[a](Guide.md#set-up "Title")': '[a](Guide.md#first-steps-20 "Title")',
    "([a](Guide.md#Set%20up))": "([a](Guide.md#First%20steps%20%282.0%29))",
    "[a](<Guide.md#Set up>)": "[a](<Guide.md#First steps (2.0)>)",
    "[a][r] [b][r]\n\n[r]: Guide.md#set-up": "[a][r] [b][r]\n\n[r]: Guide.md#first-steps-20",
    '<a href="Guide.md#set-up">a</a>': '<a href="Guide.md#first-steps-20">a</a>',
    "> - a[^1]\n\n[^1]: [[Guide#Set up]]": "> - a[^1]\n\n[^1]: [[Guide#First steps (2.0)]]",
    "[[Guide#安装步骤|看]]": "[[Guide#部署 方法|看]]",
    "[看](Guide.md#安装步骤)": "[看](Guide.md#部署%20方法)",
    "## See [[Guide#Set up]]": "## See [[Guide#First steps (2.0)|Guide > Set up]]",
    "---\nsee: '[[Guide#Set up]]'\n---\n": "---\nsee: '[[Guide#First steps (2.0)]]'\n---\n",
    "\ufeffa\r\n`[[Guide#Set up]]`\r\n[[Guide#Set up]] %%[[Guide#Set up]]%%": (
        "\ufeffa\r\n`[[Guide#Set up]]`\r\n[[Guide#First steps (2.0)]] %%[[Guide#Set up]]%%"
    ),
}


def test_each_spelling_of_a_link_follows_in_its_own_style_and_no_other_byte_changes(tmp_path):
    notes = {f"{number}.md": text for number, text in enumerate(SPELLINGS)}
    own = "\n[[#Set up]] [a](#set-up)\n"
    mending = change(tmp_path, {"Guide.md": GUIDE + own, **notes}, {"Guide.md": REWORDED + own})
    expected = {path: SPELLINGS[text] for path, text in notes.items()}
    assert mended(mending) == expected | {"Guide.md": REWORDED + "\n[[#First steps (2.0)]] [a](#first-steps-20)\n"}
    assert all(found.mended for found in mending.breaks)
    assert {(mend.old, mend.new) for mend in mending.mends} == {
        ("Set up", "First steps (2.0)"),
        ("安装步骤", "部署 方法"),
    }


def test_only_the_chosen_heading_is_mended(tmp_path):
    notes = {"Guide.md": GUIDE, "a.md": "[[Guide#Set up]] [[Guide#安装步骤]]"}
    mending = change(tmp_path, notes, {"Guide.md": REWORDED}, chosen=["Guide.md#安装步骤"])
    assert mended(mending) == {"a.md": "[[Guide#Set up]] [[Guide#部署 方法]]"}
    assert [found.mended for found in mending.breaks] == [False, True]


def test_a_canvas_follows(tmp_path):
    def board(name):
        box = {"x": 0, "y": 0, "width": 9, "height": 9}
        cards = [
            {"type": "file", "subpath": f"#{name}", "file": "Guide.md"},
            {"type": "text", "text": f"[[Guide#{name}]]"},
        ]
        return json.dumps({"nodes": [{"id": str(n), **card, **box} for n, card in enumerate(cards)]})

    listed = {"documents": ["*.md", "*.canvas"]}
    notes = {"Guide.md": GUIDE, "b.canvas": board("Set up")}
    mending = change(tmp_path, notes, {"Guide.md": GUIDE.replace("Set up", 'Say "go"')}, public=listed, internal=listed)
    assert mended(mending) == {"b.canvas": board('Say "go"')}


def test_mkdocs_anchors_follow(tmp_path):
    old = "# G\n\n## Set up\n\nRun.\n\n## Kept {#kept}\n\nStay.\n\n## 安装\n\n下载。\n\n## 使用\n\n打开。\n"
    new = old.replace("Set up", "Café: go").replace("Kept {", "Other {").replace("安装", "Install")
    notes = {"g.md": old, "a.md": "[a](g.md#set-up) [b](../g/#set-up) [c](g.md#kept) [d](g.md#_1) [e](g.md#_2)"}
    mending = change(tmp_path, notes, {"g.md": new}, config="[markdown]\nmkdocs = true\n")
    assert mended(mending) == {
        "a.md": "[a](g.md#cafe-go) [b](../g/#cafe-go) [c](g.md#kept) [d](g.md#install) [e](g.md#_1)"
    }


@pytest.mark.parametrize(
    ("old", "new", "heading"),
    [
        ("## A\n\none two\n\n## B\n\nthree four\n", "## D\n\nthree four\n\n## C\n\none two\n", "C"),
        ("## A\n\none two three four\n", "## N\n\nnew\n\n## C\n\none two three four five\n", "C"),
        ("## A\n\n### B\n\nx\n", "## C\n\n### D\n\nx\n", "C"),
        ("## A\n\none two\n", "## C\n\nthree four\n", None),
        ("## A\n\none two three four\n", "## C\n\none two\n\n## D\n\nthree four\n", None),
        ("## A\n\none two\n\n## B\n\nthree four\n", "## C\n\none two three four\n", None),
        ("## A\n\nsame\n\n## B\n\nsame\n", "## C\n\nsame\n\n## D\n\nsame\n", None),
        ("## A\n\none\n\n## A\n\ntwo\n", "## C\n\none\n\n## A\n\ntwo\n", None),
    ],
    ids=["swapped", "edited", "with its child", "replaced", "split", "joined", "alike", "namesakes"],
)
def test_a_heading_is_followed_only_where_there_is_no_doubt(tmp_path, old, new, heading):
    mending = change(tmp_path, {"g.md": old, "a.md": "[[g#A]]"}, {"g.md": new})
    assert len(mending.breaks) == 1
    assert mended(mending) == ({"a.md": f"[[g#{heading}]]"} if heading else {})


def test_a_mend_minds_who_writes_who_reads_and_a_decisions_words(tmp_path):
    link, decision = "[[Guide#Set up]]", "---\ntype: decision\nstatus: active\n---\n"
    notes = dict.fromkeys(["Public.md", "Open.md", "Team/a.md", "Team/Fixed/a.md"], link)
    notes |= {"Team/Guide.md": GUIDE, "Team/Rule.md": decision + link}
    areas = [
        {"name": "Team", "documents": ["Team/**"], "read": ["team"]},
        {"name": "Fixed", "documents": ["Team/Fixed/**"], "read": ["team"], "write": ["leads"]},
    ]
    edits, reader = {"Team/Guide.md": GUIDE.replace("Set up", "Go")}, Reader(frozenset(["team"]))
    mending = change(tmp_path, notes, edits, areas=areas, reader=reader, public={"documents": ["Public.md"]})
    assert mended(mending) == {"Team/a.md": "[[Guide#Go]]", "Team/Rule.md": decision + "[[Guide#Go|Guide > Set up]]"}
    obstacles = {found.path: found.obstacle for found in mending.breaks if not found.mend}
    assert obstacles == {"Public.md": "other_readers", "Open.md": "other_readers", "Team/Fixed/a.md": "read_only"}


def test_what_a_heading_hides_stays_out_of_the_links_to_it(tmp_path):
    new = GUIDE.replace("Set up", "Ask [[Merger|us]] %%secret%% about C# | **now**")
    mending = change(tmp_path, {"Guide.md": GUIDE, "a.md": "[[Guide#Set up]]"}, {"Guide.md": new})
    assert mended(mending) == {"a.md": "[[Guide#Ask us about C now]]"}
