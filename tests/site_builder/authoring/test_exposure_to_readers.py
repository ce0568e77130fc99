import json
from contextlib import closing

import pytest

from reader_service.database.migrate import open_database
from reader_service.identity.accounts import Accounts
from reader_service.sync.run import sync
from site_builder.areas import Reader
from site_builder.authoring import exposure_to_readers as readers
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace
from tests.workspaces import commit, make_workspace, pressmark, write

NOTES = {
    "Home.md": "Home",
    "Plan.md": "![[chart.png]]",
    "HR/Pay.md": "![[chart.png]] ![[pay.png]]",
    "Vendors/Brief.md": "Brief",
    "Vendors/Rates.md": "Rates",
    "chart.png": "1",
    "pay.png": "2",
}
AREAS = [
    {"name": "People", "documents": ["HR/**", "Vendors/Rates.md"], "read": ["HR", "board"]},
    {"name": "Vendors", "documents": ["Vendors/**"], "read": ["everyone", "vendors"], "guests": True},
]


def with_areas(root):
    make_workspace(root, NOTES, public={"documents": ["Home.md"]})
    commit(root, {"manifests/access.json": {"version": 1, "areas": AREAS}})
    return root


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return with_areas(tmp_path_factory.mktemp("exposure"))


@pytest.fixture(scope="module")
def manifest(root):
    return readers.from_files(Workspace.at(root))[0]


def reasons(verdicts):
    return {verdict.path: verdict.why for verdict in verdicts}


def test_a_member_and_a_guest_of_a_group_are_told_apart(manifest):
    member, guest = readers.of_group(manifest, "vendors")
    assert reasons(member.readable) == {
        "Home.md": "public",
        "Plan.md": "in no area",
        "Vendors/Brief.md": 'in the area "Vendors", through the group everyone and the group vendors',
        "chart.png": "used by Plan.md",
    }
    assert reasons(member.closed) == {
        "HR/Pay.md": 'the area "People" needs the group hr or the group board',
        "Vendors/Rates.md": 'the area "People" needs the group hr or the group board',
        "pay.png": "used only by HR/Pay.md",
    }
    assert reasons(guest.readable) == {
        "Home.md": "public",
        "Vendors/Brief.md": 'in the area "Vendors", through the group vendors',
    }
    assert reasons(guest.closed)["Plan.md"] == "in no area, so not for guests"
    assert reasons(guest.closed)["Vendors/Rates.md"] == 'the area "People" takes no guests'


def test_a_note_in_two_areas_gives_the_way_into_each(manifest):
    found = readers.of_user(manifest, readers.Account("hana", Reader(frozenset(["hr"]))))
    assert found.closed == []
    assert reasons(found.readable)["Vendors/Rates.md"] == (
        'in the area "People", through the group hr; in the area "Vendors", through the group everyone'
    )


def test_a_disabled_user_reads_nothing(manifest):
    found = readers.of_user(manifest, readers.Account("gone", None, disabled=True))
    assert (found.role, found.readable, reasons(found.closed)["Home.md"]) == ("none", [], "the user is disabled")


def test_a_group_that_no_area_names_is_said_so(root):
    answer = json.loads(pressmark(root, "exposure", "--group", "Vendor", "--json").stdout)
    [unused] = answer["diagnostics"]
    assert unused["message"].startswith('No area names the group "vendor"')
    assert 'Did you mean "vendors"' in unused["message"]
    assert [(each["role"], len(each["readable"])) for each in answer["readers"]] == [("member", 4), ("guest", 1)]
    with pytest.raises(Refused, match="is not a group"):
        readers.group_named("a,b")


@pytest.mark.slow
def test_the_command_finds_a_user_in_the_accounts(root):
    with closing(open_database(Workspace.at(root))) as database:
        Accounts(database).add("Vera", "a long enough phrase", ["guest"], groups=["vendors"])
    lines = pressmark(root, "exposure", "--user", "vera").stdout.splitlines()
    assert lines[0] == "Vera, a guest in vendors, reads 2 of 5 pages."
    assert 'reads   page        Vendors/Brief.md  (in the area "Vendors", through the group vendors)' in lines
    assert "closed  attachment  pay.png  (used only by HR/Pay.md)" in lines
    unknown = pressmark(root, "exposure", "--user", "nobody")
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert "There is no user nobody" in unknown.stderr
    assert pressmark(root, "exposure", "--user", "vera", "--since", "HEAD").returncode == 2


def test_files_that_differ_from_what_is_published_get_a_warning(tmp_path):
    workspace = Workspace.at(with_areas(tmp_path))
    with pytest.raises(Refused, match="Nothing is published"):
        readers.as_published(workspace)
    sync(workspace)
    assert readers.from_files(workspace)[1] == []
    write(tmp_path, {"manifests/access.json": {"version": 1, "areas": []}})
    assert [found.code for found in readers.from_files(workspace)[1]] == ["areas_differ"]
    assert [area.name for area in readers.as_published(workspace).areas] == ["People", "Vendors"]
