import subprocess
import sys

import pytest

from site_builder.query.bases.file import view_index, view_names
from site_builder.query.errors import QueryError

VIEWS = (
    "\ufeffviews:\r\n- {type: table, name: 全部}\r\n- {type: cards}\r\n- {name: 'To do: soon'}\r\n- {name: CARDS}\r\n"
)


def test_views_have_their_names_or_that_of_their_layout():
    assert view_names(VIEWS) == ["全部", "Cards", "To do: soon", "CARDS"]
    assert view_names("") == view_names("views: []") == ["Table"]


@pytest.mark.parametrize("text", ["views: [", "just words", "views: [a]", "a: &x 1\nb: *x", "[" * 5000, "\0"])
def test_an_unreadable_base_has_no_views(text):
    assert view_names(text) == []


@pytest.mark.parametrize(("name", "index"), [("", 0), (" 全部 ", 0), ("cards", 1), ("CARDS", 3), ("to do soon", 2)])
def test_a_view_is_found_by_its_name(name, index):
    assert view_index(VIEWS, name) == index


def test_a_missing_view_lists_the_others():
    with pytest.raises(QueryError, match='no view named "Map"; it has "全部", "Cards"'):
        view_index(VIEWS, "Map")


def test_listing_views_loads_no_parser():
    code = "import sys, site_builder.query.bases.file; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
