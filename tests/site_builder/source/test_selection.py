import pytest

from site_builder.diagnostics import Refused
from site_builder.source.vault import read_vault
from tests.site_builder.source.reading import codes, paths, said
from tests.workspaces import EVERYTHING, make_workspace, write

PUBLIC = "manifests/public-documents.json"
DRAFT = "---\ndraft: true\n---\n"
NOT_PUBLIC = "---\npublish: false\n---\n"
POINTER = "---\ntype: pointer\nsource: ../PLAN.md\n---\nintro"


@pytest.fixture
def read(tmp_path):
    return lambda notes, **settings: read_vault(make_workspace(tmp_path, notes, **settings))


def test_exact_entries_come_first_and_the_rest_sorts_naturally(read):
    notes = dict.fromkeys(["10.md", "2.md", "a.md", "B.md", "z[1].md", "z1.md"], "")
    vault = read(notes, public={"documents": ["**/*.md", "z[1].md", "B.md"]})
    assert paths(vault.public) == ["z[1].md", "B.md", "2.md", "10.md", "a.md", "z1.md"]
    assert (vault.public.reasons["B.md"], vault.public.reasons["z1.md"]) == ("B.md", "**/*.md")


def test_the_internal_audience_reads_both_manifests_and_an_exclude_binds_only_its_own(read):
    vault = read(
        {"p/a.md": "", "p/team.md": NOT_PUBLIC, "p/wip.md": "", "p/draft.md": DRAFT, "i/a.md": "", "i/hr.md": ""},
        public={"documents": ["p/**"], "exclude": ["P/WIP.md"]},
        internal={"documents": ["i/**"], "exclude": ["i/hr.md", "p/a.md"]},
    )
    assert (paths(vault.public), paths(vault.internal)) == (["p/a.md"], ["i/a.md", "p/a.md", "p/team.md"])
    assert codes(vault) == []


@pytest.mark.parametrize(
    ("public", "code", "advice"),
    [
        ({"documents": ["Gide.md"]}, "entry_missing", 'Did you mean "Guide.md"?'),
        ({"documents": ["hr"]}, "entry_missing", '"hr/**/*.md"'),
        ({"documents": ["Guide.md", "Guide.md"]}, "entry_repeated", "already listed"),
        ({"documents": ["Team.md"]}, "entry_vetoed", '"publish" in content/Team.md:2'),
        ({"documents": ["hr/pay.md"], "exclude": ["hr"]}, "entry_excluded", "both listed and excluded"),
        ({"documents": ["Templates/T.md"]}, "entry_barred", "skip_folders"),
        ({"documents": ["a.png"]}, "entry_not_a_note", "not a .md note"),
        ({"documents": ["news/*.md"]}, "glob_unmatched", "matches no note"),
        ({"exclude": ["content/hr/**"]}, "exclude_unmatched", 'Did you mean "hr/**"?'),
        ({"sources": ["NONE.md"]}, "entry_missing", "not a file"),
        ({"references": ["../up.md"]}, "entry_outside", "outside the repository"),
    ],
)
def test_a_faulty_entry_is_reported_in_its_manifest(read, public, code, advice):
    notes = {"Guide.md": "", "Team.md": NOT_PUBLIC, "hr/pay.md": "", "Templates/T.md": "", "a.png": ""}
    vault = read(notes, public=public)
    assert said(vault) == [(code, PUBLIC, 1)]
    assert advice in vault.diagnostics[0].message


def test_a_broken_or_missing_manifest_selects_nothing(read, tmp_path):
    vault = read({"a.md": ""}, public=EVERYTHING | {"excludes": ["a.md"]})
    assert (paths(vault.public), paths(vault.internal), codes(vault)) == ([], ["a.md"], ["manifest_invalid"])
    write(tmp_path, {PUBLIC: None})
    vault = read_vault(tmp_path)
    assert (paths(vault.public), codes(vault)) == ([], [])


def test_a_faulty_note_matters_only_if_it_is_selected(read):
    vault = read({"a.md": "---\na: b: c\n---\n", "b.md": "", "views/c.md": b"\xff", ".trash/d.md": b"\xff"})
    assert said(vault) == [("frontmatter", "content/a.md", 2)]
    assert (paths(vault.internal), vault.unreadable) == (["b.md"], {"a.md"})
    assert vault.paths == ("a.md", "b.md", "views/c.md")


def test_types_name_required_properties_and_allowed_statuses(read):
    notes = {
        "good.md": "---\ntype: decision\nOwner: me\nstatus: Active\n---\n",
        "bad.md": "---\ntype: Decision\nowner:\nstatus: maybe\n---\n",
        "draft.md": "---\ntype: decision\nstatus: draft\n---\n",
    }
    vault = read(notes, config='[types.decision]\nrequired = ["owner"]\nstatuses = ["active"]')
    assert said(vault) == [("property_missing", "content/bad.md", 2), ("status_invalid", "content/bad.md", 4)]


def test_what_is_past_a_limit_is_refused_by_name(read):
    vault = read(
        {"big.md": "x" * 11, "fits.md": "x" * 10, "a.png": "xx"},
        config="[limits]\nnote_bytes = 10\nattachment_bytes = 1",
    )
    assert said(vault) == [("too_large", "content/big.md", 1)]
    with pytest.raises(Refused, match=r"content/a\.png.*attachment_bytes"):
        b"".join(vault.stream_attachment("a.png"))


def test_too_many_documents_are_refused_unread(read):
    assert codes(read({"a.md": b"\xff", "b.md": ""}, config="limits.documents = 1")) == ["too_large"]


def test_an_attachment_needs_an_allowed_type_and_its_manifests_consent(read):
    names = ["img/a.PNG", "img/a.zip", "img/HR/b.png", "other.png", "templates/t.png", "a.md"]
    public = EVERYTHING | {"exclude": ["img/hr"], "attachments": ["img/**", "templates/**"]}
    vault = read(dict.fromkeys(names, "x"), public=public)
    assert codes(vault) == []
    assert [name for name in names if not vault.public.rules.attachment_refusal(name)] == ["img/a.PNG"]


def test_the_public_manifest_lends_the_team_only_attachments_that_its_notes_name(read):
    vault = read(
        {"a.md": "![](hr/the%20logo.png)", "hr/the logo.png": "", "hr/pay.png": ""},
        internal=EVERYTHING | {"exclude": ["hr"]},
    )
    assert vault.internal.rules.attachment_refusal("hr/the logo.png") is None
    assert "excludes it" in vault.internal.rules.attachment_refusal("hr/pay.png")


def test_references_are_per_audience(read):
    notes = {"a.md": "", "../src/a.py": "", "../src/b.py": ""}
    vault = read(notes, public={"references": ["src/a.py"]}, internal={"references": ["src/*.py"]})
    assert [vault.public.rules.reference(name) for name in ("src/a.py", "src/b.py")] == ["src/a.py", None]
    assert vault.internal.rules.reference("src/b.py") == "src/b.py"


def test_a_pointer_page_gets_the_body_of_its_source(read):
    vault = read(
        {"a.md": POINTER, "../PLAN.md": "---\nowner: me\n---\nplan"}, public=EVERYTHING | {"sources": ["PLAN.md"]}
    )
    pointed = vault.public.notes[0].pointed
    assert (pointed.path, pointed.body, pointed.body_line) == ("PLAN.md", "plan", 4)


def test_the_vetoes_of_a_pointed_file_count(read):
    vault = read({"a.md": POINTER, "../PLAN.md": NOT_PUBLIC}, public=EVERYTHING | {"sources": ["PLAN.md"]})
    assert (paths(vault.public), paths(vault.internal), codes(vault)) == ([], ["a.md"], [])


def test_a_public_pointer_cannot_use_an_internal_source(read):
    notes = {"a.md": POINTER, "team.md": POINTER.replace("type", "publish: no\ntype"), "../PLAN.md": ""}
    vault = read(notes, internal={"sources": ["PLAN.md"]})
    assert (said(vault), paths(vault.internal)) == ([("pointer_source", "content/a.md", 3)], ["team.md"])


@pytest.mark.parametrize("source", ["none.md", "../../out.md", "hr/pay.md", "[a, b]", ""])
def test_a_source_that_cannot_be_shown_is_an_error_on_its_line(read, source):
    notes = {"a.md": f"---\ntype: pointer\nsource: {source}\n---\n", "hr/pay.md": ""}
    vault = read(notes, public=EVERYTHING | {"sources": ["content/**"], "exclude": ["hr"]})
    assert said(vault) == [("pointer_source", "content/a.md", 3)]


def test_a_note_that_a_near_veto_holds_back_gets_one_warning_and_a_real_veto_none(read):
    vault = read(
        {"a.md": "", "near.md": "%% a %%\n---\ndraft: true\n---", "real.md": "---\nstatus: draft\n---\ndraft: true"}
    )
    assert (paths(vault.public), paths(vault.internal)) == (["a.md"], ["a.md"])
    assert said(vault) == [("near_veto", "content/near.md", 3)]
