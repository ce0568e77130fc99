import json

import pytest

from site_builder.areas import Area, Reader
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.vault import read_vault
from tests.workspaces import EVERYTHING, access_file, commit, make_workspace, pressmark, write

FILE = "manifests/access.json"
NOTES = {"HR/pay.md": "Pay", "HR/人事/假期.md": "假期", "open.md": "Open"}
PEOPLE = {"name": "People", "documents": ["HR/**"], "read": ["hr"]}
NOTHING = {"documents": []}


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path, NOTES, public=NOTHING)


def read(root, content):
    write(root, {FILE: content})
    return read_vault(root)


def with_area(**keys):
    return {"version": 1, "areas": [{key: value for key, value in (PEOPLE | keys).items() if value is not None}]}


@pytest.mark.parametrize("entry", ["HR/**", "hr", "HR/", "hr/**/*.md", "H*"])
def test_an_entry_matches_as_widely_as_an_exclude(root, entry):
    vault = read(root, with_area(documents=[entry]))
    assert (vault.diagnostics, sorted(vault.note_areas)) == ((), ["HR/pay.md", "HR/人事/假期.md"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_and_groups_in_any_case_give_the_same_areas(root, encoding):
    text = json.dumps(with_area(read=["HR ", "\uff48\uff52", "人事"], write=[]), indent=2, ensure_ascii=False)
    vault = read(root, text.replace("\n", "\r\n").encode(encoding))
    assert vault.areas.all == (Area("People", ("HR/**",), ("hr", "人事"), ()),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ('{"version": 1, "areas": [],}', "not valid JSON"),
        ("[]", "JSON object"),
        ({"version": 1}, 'no "areas"'),
        ({"areas": [PEOPLE]}, 'no "version"'),
        ({"version": 2, "areas": [PEOPLE]}, '"version" must be 1'),
        ({"version": 1, "areas": PEOPLE}, "a list in square brackets"),
        ({"version": 1, "areas": [PEOPLE, PEOPLE | {"name": "people"}]}, "Two areas"),
        ({"version": 1, "areas": [PEOPLE] * 201}, "200 areas"),
        (json.dumps(with_area())[:-3] + ', "read": ["everyone"]}]}', "set twice"),
        (with_area(name=None), 'needs a "name"'),
        (with_area(read=None), 'needs "read"'),
        (with_area(read="hr"), 'In the area "People": "areas.read" must be a list'),
        (with_area(read=["hr, finance"]), "is not a group"),
        (with_area(writers=["hr"]), 'Did you mean "write"'),
        (with_area(guests="yes"), "true or false"),
        (with_area(documents=[]), 'needs "documents"'),
        (with_area(documents=["HR\\**"]), 'as "HR/**"'),
    ],
)
def test_a_wrong_file_is_an_error_that_names_the_cause_and_opens_nothing(root, content, cause):
    vault = read(root, content)
    assert {(each.severity, each.code, each.path) for each in vault.diagnostics} == {("error", "access_invalid", FILE)}
    assert any(cause in each.message for each in vault.diagnostics), vault.diagnostics
    assert not any(Reader(frozenset({"hr"})).reads(vault.areas_at(path)) for path in NOTES)


def test_check_refuses_a_renamed_folder_with_its_line(root):
    write(root, {FILE: json.dumps(with_area(documents=["HR/**", "HRs/**"]), indent=1)})
    done = pressmark(root, "check")
    assert done.returncode == 1
    assert f"{FILE}:8: error[area_unmatched]" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("entry", "advice"),
    [("!HR/pay.md", "cannot be negated"), ("HRs/**", 'Did you mean "HR"?'), ("IT/**", "Write it from")],
)
def test_an_entry_that_matches_nothing_gets_advice_that_fits(root, entry, advice):
    (found,) = read(root, with_area(documents=[entry])).diagnostics
    assert (found.code, advice in found.message) == ("area_unmatched", True), found


@pytest.mark.parametrize("name", ["manifests/Access.json", "manifests/acess.json", f"{FILE}.txt", "access.json"])
def test_a_file_of_areas_under_another_name_is_an_error(root, name):
    write(root, {name: {"areas": 51, "of": "something else"}})
    assert read_vault(root).diagnostics == ()
    write(root, {name: with_area()})
    assert [(each.code, each.path) for each in read_vault(root).diagnostics] == [("access_invalid", name)]


def test_a_public_note_may_be_only_in_areas_that_everyone_reads(tmp_path):
    root = make_workspace(tmp_path, NOTES, public={"documents": ["HR/pay.md"]})
    assert [(each.code, each.path) for each in read(root, with_area()).diagnostics] == [
        ("area_public", "content/HR/pay.md")
    ]
    assert read(root, with_area(read=["everyone"], write=["hr"])).diagnostics == ()


def test_a_pointer_page_and_a_symbolic_link_are_in_the_areas_of_what_they_show(tmp_path):
    notes = NOTES | {"pointer.md": "---\ntype: pointer\nsource: HR/pay.md\n---\n"}
    root = make_workspace(tmp_path, notes, NOTHING, EVERYTHING | {"sources": ["content/HR/pay.md"]})
    (root / "content/link.md").symlink_to("HR/pay.md")
    assert read(root, with_area()).note_areas.keys() == {"HR/pay.md", "HR/人事/假期.md", "pointer.md", "link.md"}


def test_the_file_holds_where_git_ignores_it(root):
    commit(root, {".gitignore": "access.json"})
    assert "HR/pay.md" in read(root, with_area()).note_areas


def test_areas_change_the_internal_snapshot_and_its_revision_but_not_the_public_one(tmp_path):
    root = make_workspace(tmp_path, NOTES, public={"documents": ["open.md"]})
    before = make_snapshots(read_vault(root))
    revision = commit(root, {FILE: access_file(("HR/**", ["hr"]))})
    after = make_snapshots(read_vault(root))
    assert after.public.id == before.public.id
    assert (after.internal.manifest.revision, after.internal.documents["HR/pay.md"].areas) == (revision, ("HR",))
    assert b"areas" not in before.internal.encoded
