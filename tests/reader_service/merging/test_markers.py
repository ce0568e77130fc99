import textwrap

import pytest

from reader_service.merging.markers import added_markers
from site_builder.markdown.model import Dialect, Options

CLASH = "<<<<<<< HEAD\n六月\n=======\nJuly\n>>>>>>> other\n"


@pytest.mark.parametrize("options", [Options(), Options(mkdocs=Dialect())], ids=["Obsidian", "MkDocs"])
@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        (None, f"# A\n\n{CLASH}", [3, 5, 7]),
        ("", f"---\n{CLASH}a: 1\n---\n", [2, 4, 6]),
        ("", f"---\na: 1\n---\n```\n{CLASH}```\n\n<<<<<<<", [12]),
        ("", "June\n\nJuly\n>>>>>>> theirs\n", [4]),
        ("", "June\n=======\nJuly\n>>>>>>> main\n", [4]),
        (f"a\n\n{CLASH}", f"<<<<<<< HEAD\n\nb\n\na\n\n{CLASH}", [1]),
        (f"```\n{CLASH}```\n", CLASH, [1, 3, 5]),
        (CLASH, f"More.\n\n{CLASH}", []),
        ("", f"~~~diff\n{CLASH}~~~\n", []),
        ("", f"Text.\n\n{textwrap.indent(CLASH, '    ')}", []),
        ("", "- Item\n\n" + textwrap.indent(f"```\n{CLASH}```", "  "), []),
        ("", "`<<<<<<< HEAD` opens it, as in `a\n<<<<<<< HEAD\nb`.\n", []),
        ("", "Heading\n=======\n\n>>>>>>> A deep quote\n", []),
    ],
)
def test_only_new_markers_outside_code_count(old, new, lines, options):
    assert added_markers(old, new, options) == lines
