import pickle
from datetime import datetime, timedelta

import pytest

from site_builder.diagnostics import Refused
from site_builder.source.config import Site, parse_config
from site_builder.source.frontmatter import read_note
from site_builder.source.model import Version
from site_builder.source.property_types import MOST_BYTES, parse_types
from site_builder.source.vault import read_vault
from tests.site_builder.source.reading import codes, versions
from tests.workspaces import commit, git, make_workspace, write

TYPES = "content/.obsidian/types.json"


@pytest.fixture
def root(tmp_path):
    notes = {
        "open.md": "---\nYear: 1999\ncost: 3\nupdated: 2026-01-01\ncover: '[[c.png]]'\nscan: '[[s.png]]'\n---\n",
        "team.md": "---\nrank: 1\nlist: [a]\n---\n",
        "c.png": "",
        "s.png": "",
    }
    config = 'site.properties = ["YEAR", "rank", "cover"]'
    return make_workspace(tmp_path / "ws", notes, public={"documents": ["open.md"]}, config=config)


def test_nodes_tell_plain_scalars_from_quoted_ones():
    nodes = read_note(b'---\nZ: 1\ntitle: "1"\nb: |\n  1\nl: [1, "1"]\nw: [[x]]\n---\n')[1].nodes
    assert [name for name, node in nodes.items() if node.is_plain] == ["Z"]
    assert (list(nodes), [node.is_plain for node in nodes["l"].value]) == (["Z", "title", "b", "l", "w"], [True, False])


def test_listed_properties_match_in_any_letter_case():
    assert [Site(properties=("État",)).lists(name) for name in ("e\u0301TAT", "other")] == [True, False]
    assert Site(properties=("*",)).lists("any")


def test_a_time_zone_is_checked_and_can_be_pickled():
    zone = parse_config(b'site.timezone = "asia/shanghai"').site.zone()
    assert datetime(2026, 1, 1, tzinfo=zone).utcoffset() == timedelta(hours=8)
    assert pickle.loads(pickle.dumps(zone)) is zone
    for wrong, advice in (("New York", "America/New_York"), ("+08:00", "IANA"), ("../zones", "IANA"), ("", "IANA")):
        with pytest.raises(Refused, match=advice):
            parse_config(f'site.timezone = "{wrong}"'.encode())


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"[]", b'{"types": 1}', b'{"types": {"a": [], "b": "plugin"}}', b"\xff", b"[" * 100_000],
    ids=range(7),
)
def test_damaged_types_mean_none(data):
    assert parse_types(data) == {}


@pytest.mark.parametrize(("text", "warns"), [('<<<<<<< HEAD\n{"types": {}}', True), ("{}", False), ("", False)])
def test_damaged_types_are_a_warning(root, text, warns):
    write(root, {TYPES: text})
    assert codes(read_vault(root)) == ["setting_ignored"] * warns


def test_types_are_read_by_folded_name_up_to_a_limit(root):
    write(root, {TYPES: '\ufeff{"types": {"Year": "text"}}'})
    assert read_vault(root).property_types == {"year": "text"}
    write(root, {TYPES: '{"types": {"Year": "text"}}' + " " * MOST_BYTES})
    assert read_vault(root).property_types == {}


@pytest.mark.parametrize(
    ("name", "public", "internal"),
    [("year", True, True), ("updated", True, True), ("cost", False, True), ("rank", False, True), ("x", False, False)],
)
def test_a_type_counts_for_the_audiences_that_see_its_property(root, name, public, internal):
    first = git(root, "rev-parse", "HEAD")
    write(root, {TYPES: {"types": {name: "text"}}})
    assert versions(read_vault(root)) == (Version(first, public), Version(first, internal))
    second = commit(root)
    commit(root, {TYPES: {"types": {name: "text", "unused": "date"}}})
    assert versions(read_vault(root)) == tuple(Version(second if hit else first, False) for hit in (public, internal))


@pytest.mark.parametrize(
    ("types", "warns"),
    [
        ({"year": "text"}, True),
        ({"rank": "multitext"}, True),
        ({"year": "number", "updated": "date", "cover": "text", "list": "multitext", "unused": "text"}, False),
    ],
)
def test_ignored_types_are_mentioned_only_if_they_matter(root, types, warns):
    write(root, {".gitignore": ".obsidian/", TYPES: {"types": types}})
    vault = read_vault(root)
    assert (vault.property_types, codes(vault)) == ({}, ["setting_ignored"] * warns)


@pytest.mark.parametrize(("name", "public"), [("c.png", True), ("s.png", False)])
def test_deleting_a_file_that_a_shown_property_names_makes_a_working_draft(root, name, public):
    write(root, {f"content/{name}": None})
    assert [version.working_draft for version in versions(read_vault(root))] == [public, True]
