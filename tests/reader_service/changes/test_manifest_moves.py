import json

import pytest

from reader_service.changes.manifest_moves import PublicEntry, manifest_edits
from reader_service.changes.manifest_text import with_redirects
from site_builder.outputs.urls import plan_urls
from site_builder.source.vault import read_vault
from tests.reader_service.changes.plans import INTERNAL, build, draft, plan, renaming
from tests.workspaces import access_file, commit, make_workspace

pytestmark = pytest.mark.one_database

PUBLIC = "manifests/public-documents.json"
NOTES = {
    "Named.md": "Named",
    "open/A.md": "A",
    "open/Moved.md": "Moved",
    "open/Kept out.md": "Kept out",
    "open/wip/Idea.md": "Idea",
    "open/Tools/README.md": "Tools",
    "open/Linked.md": "---\npermalink: start\n---\n",
    "team/T.md": "T",
    "HR/Pay.md": "Pay",
    "../manifests/access.json": access_file(("HR/**", ["hr"])),
}
ON_SITE = {"open/First.md": "open/Second.md", "open/Second.md": "open/Moved.md"}
IN_READER = {"team/Early.md": "open/Moved.md"}
LISTS = {"documents": ["Named.md", "open/**/*.md"], "exclude": ["open/wip", "open/Kept out.md"]}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    internal = {"documents": ["*/**/*.md"], "redirects": IN_READER}
    return make_workspace(tmp_path_factory.mktemp("moves"), NOTES, {**LISTS, "redirects": ON_SITE}, internal, "")


def outcome(root, *drafts):
    """The plan, and its build, in which no redirect is unused."""
    planned = plan(root, *drafts)
    made = build(root, planned.edits)
    assert "redirect_unused" not in {found.code for found in made.diagnostics}
    return planned, made


def redirects(snapshot):
    return snapshot.manifest.redirects or {}


def test_a_chain_leads_to_the_newest_path(root):
    planned, made = outcome(root, renaming(root, "open/Moved.md", "open/New.md"))
    on_site = dict.fromkeys([*ON_SITE, "open/Moved.md"], "open/New.md")
    assert (redirects(made.public), planned.public_entries) == (on_site, [])
    assert redirects(made.internal) == on_site | {"team/Early.md": "open/New.md"}


def test_renaming_back_turns_the_redirect_round(root):
    _, made = outcome(root, renaming(root, "open/Moved.md", "open/Second.md"))
    assert redirects(made.public) == dict.fromkeys(["open/First.md", "open/Moved.md"], "open/Second.md")


def test_a_new_note_takes_an_old_address_and_none_that_led_through_it(root):
    _, made = outcome(root, draft("open/Second.md", "Another"))
    assert redirects(made.public) == {"open/First.md": "open/Moved.md"}


def test_an_internal_note_at_an_old_address_leaves_the_site_as_it_is(root):
    planned, made = outcome(root, draft("open/First.md", "---\npublish: false\n---\n"))
    assert PUBLIC not in planned.edits
    assert "open/First.md" in redirects(made.public)


def test_a_deletion_takes_the_redirects_to_the_note(root):
    planned, made = outcome(root, draft("open/Moved.md", deletes=True))
    assert [json.loads(planned.edits[file])["redirects"] for file in (PUBLIC, INTERNAL)] == [{}, {}]
    assert redirects(made.internal) == {}


def test_a_note_that_leaves_the_site_keeps_its_addresses_in_the_reader_alone(root):
    planned, made = outcome(root, renaming(root, "open/Moved.md", "team/Walrus.md"))
    assert b"Walrus" not in planned.edits[PUBLIC]
    assert redirects(made.public) == {}
    assert redirects(made.internal) == dict.fromkeys([*ON_SITE, *IN_READER, "open/Moved.md"], "team/Walrus.md")


def test_the_internal_name_of_a_note_that_goes_public_stays_internal(root):
    planned, made = outcome(root, renaming(root, "team/T.md", "open/T.md"))
    assert PUBLIC not in planned.edits
    assert redirects(made.internal)["team/T.md"] == "open/T.md"


def test_an_exact_line_is_rewritten_in_its_place(root):
    planned, _ = outcome(root, renaming(root, "Named.md", "新名.md"))
    assert planned.public_entries == [PublicEntry("Named.md", "新名.md", "documents", 1, "rewritten")]
    rewritten = {"documents": ["新名.md", "open/**/*.md"], "redirects": ON_SITE | {"Named.md": "新名.md"}}
    assert json.loads(planned.edits[PUBLIC]) == {"version": 1, **LISTS, **rewritten}
    assert INTERNAL not in planned.edits


@pytest.mark.parametrize(
    ("path", "text"), [("HR/Walrus.md", "N"), ("open/wip/Walrus.md", "N"), ("Walrus.md", "---\npublish: no\n---\n")]
)
def test_an_exact_line_goes_if_the_new_path_cannot_be_public(root, path, text):
    planned, made = outcome(root, draft("Named.md", text, renamed_to=path))
    assert [(entry.change, entry.to_confirm) for entry in planned.public_entries] == [("removed", "Named.md")]
    assert b"Walrus" not in planned.edits[PUBLIC]
    assert redirects(made.internal)["Named.md"] == path


@pytest.mark.parametrize(("path", "left"), [("open/Still out.md", ["open/Still out.md"]), ("team/Out.md", [])])
def test_a_note_that_is_excluded_by_name_stays_off_the_site(root, path, left):
    planned, made = outcome(root, renaming(root, "open/Kept out.md", path))
    assert json.loads(planned.edits[PUBLIC])["exclude"] == ["open/wip", *left]
    assert [entry.key for entry in planned.public_entries] == ["exclude"]
    assert path not in made.public.documents


@pytest.mark.parametrize(
    ("old", "new", "addresses"),
    [
        ("open/Tools/README.md", "open/Kit.md", {"open/tools/": "open/kit/", "open/tools/readme/": "open/kit/"}),
        ("open/Linked.md", "open/Begin.md", {"open/linked/": "start/", "open/begin/": "start/"}),
        ("open/A.md", "open/a.md", {"open/a/": None}),
    ],
)
def test_every_address_on_the_site_still_leads_to_the_page(root, old, new, addresses):
    urls = plan_urls(outcome(root, renaming(root, old, new))[1].public.manifest)
    assert {address: urls.redirects.get(address) for address in addresses} == addresses


def test_a_mkdocs_address_is_kept_as_it_was_spelled(tmp_path):
    root = make_workspace(tmp_path, {"Guide/Set up.md": "Text"}, config="[markdown]\nmkdocs = true\n")
    urls = plan_urls(outcome(root, renaming(root, "Guide/Set up.md", "Install.md"))[1].public.manifest)
    assert urls.redirects["Guide/Set%20up/"] == "Install/"


def test_a_manifest_keeps_its_bytes_around_the_change(tmp_path):
    text = '\ufeff{\r\n\t"version": 1,\r\n\t"documents": [\r\n\t\t"%s",\r\n\t\t"b.md"\r\n\t]%s\r\n}'
    root = make_workspace(tmp_path, {"Café.md": "", "b.md": ""})
    commit(root, {PUBLIC: text % ("Cafe\u0301.md", "")})
    files, _ = manifest_edits(
        read_vault(root, "HEAD"),
        lambda path: (root / path).read_bytes() if path.endswith(".json") else b"",
        {"Café.md": "茶.md"},
    )
    added = ',\r\n\t"redirects": {\r\n\t\t"Café.md": "茶.md"\r\n\t}'
    assert files == {PUBLIC: (text % ("茶.md", added)).encode()}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("removed", ["a", "b", "c", "ab", "ac", "bc"])
def test_redirects_come_and_go_in_the_manifests_layout(indent, removed):
    def written(pairs):
        return json.dumps({"redirects": pairs, "version": 1}, indent=indent).encode()

    before = dict.fromkeys("abc", "x")
    changes = dict.fromkeys("abcd", "y") | dict.fromkeys(removed)
    assert with_redirects(written(before), changes) == written({old: new for old, new in changes.items() if new})
