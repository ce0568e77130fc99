import subprocess
import sys

import pytest

from site_builder.markdown.model import Options
from site_builder.markdown.parser import parse
from tests.site_builder.markdown.showing import problems
from tests.workspaces import make_workspace

HEAD = "|a|b|c|d|\n|-|-|-|-|\n"
# ru_maxrss is in KB on Linux. A child starts with its parent's figure, so a small process has to be the parent.
PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "site_builder.cli", "build"], cwd=sys.argv[1], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "|1|2|3|4|\n" * 300,
        "|a" * 50 + "|\n" + "|-" * 50 + "|\n" + "|a|\n" * 50,
        "- a\n" * 300,
        "[[a]]" * 400,
        "a" + "*" * 2000,
        "[" * 3000,
        "a%%%%" * 2000,
        "<div>" + "<b>a</b>" * 400,
        "# a\n" * 150,
        "a^[b] " * 200,
        '<div style="' + "color:red;" * 200 + '">',
        "\n" * 4000,
        "$" + "a+" * 600 + "a$",
        "[a]: https://a.org/" + "a" * 2000 + "\n\n" + "[a] " * 50,
        "".join(">" * depth + " # a\n" for depth in range(1, 20)) + ">" * 20 + "a" * 5000,
    ],
    ids=lambda text: text[:12],
)
def test_a_text_of_too_many_elements_is_refused_by_name_whatever_its_shape(text):
    assert problems(text) == []
    (refusal,) = parse(text, Options(elements=1000)).diagnostics
    assert (refusal.code, "[limits] page_elements" in refusal.message) == ("page_limit", True)


@pytest.mark.parametrize(
    ("notes", "limit"),
    [
        ({"A.md": "- a\n" * 300}, "page_elements"),
        ({"A.md": "![[B]]\n\n" * 10, "B.md": HEAD + "|1|2|3|4|\n" * 30}, "page_elements"),
        ({"A.md": "![[B]]\n\n" * 10, "B.md": "[[A]] " * 100}, "page_elements"),
        ({"A.md": "![[B]]\n\n" * 10, "B.md": "a" * 4000}, "page_elements"),
        ({"A.md": "---\ntags: " + "a/" * 100 + "\n---"}, "page_elements"),
        ({"A.md": " ".join(f"#t{number}" for number in range(60))}, "page_elements"),
        ({"A.md": " ".join(f"w{number}" for number in range(300))}, "page_words"),
        ({"A.md": "![[B]]\n\n" * 10, "B.md": "字" * 300}, "page_words"),
    ],
)
def test_a_page_past_a_limit_is_refused_by_name(build, notes, limit):
    (refusal,) = build(notes, config="[limits]\npage_elements = 1000\npage_words = 2000").diagnostics
    assert (refusal.code, refusal.path, f"[limits] {limit}" in refusal.message) == ("page_limit", "content/A.md", True)


def test_code_past_a_notes_share_of_colours_is_shown_without(build, monkeypatch):
    monkeypatch.setattr("site_builder.markdown.render.code._MOST_HIGHLIGHTED_IN_A_NOTE", 8)
    blocks = build({"A.md": "```py\npass\n```\n" * 2}).page().select("code")
    assert [(block.get_text(), bool(block.span)) for block in blocks] == [("pass\n", True), ("pass\n", False)]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Reads Linux's figure for peak memory")
def test_a_table_near_the_note_limit_builds_in_under_600_mb(tmp_path):
    root = make_workspace(tmp_path, {"A.md": HEAD + ("| some words of a cell " * 4 + "|\n") * 50_000})
    said = subprocess.run([sys.executable, "-c", PEAK, root], capture_output=True, text=True, check=True).stdout
    assert int(said.split()[-1]) < 600
