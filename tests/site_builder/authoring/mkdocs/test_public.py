import pytest

from site_builder.authoring.exposure import find_exposure
from site_builder.authoring.init import write_starter
from site_builder.authoring.starter import plan_starter
from site_builder.building.validate import validate
from site_builder.diagnostics import Refused
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.site_builder.authoring.mkdocs.conftest import left_behind
from tests.workspaces import commit, files_in, git, pressmark, write


def test_a_project_moves_in_and_builds_with_nothing_more_than_mkdocs_published(tmp_path):
    notes = {
        "index.md": "[Data](data.csv) [Key](drafts/key.txt) [Gone](gone.md)",
        "data.csv": "1",
        "unused.zip": "walrus",
        "README.md": "walrus",
        "views/list.md": "Views",
        "templates/page.md": "walrus",
        "drafts/plan.md": "walrus",
        "drafts/key.txt": "walrus",
        "vetoed.md": "---\nstatus: draft\n---\nwalrus",
        "faulty.md": "---\ntitle: [\n---\nwalrus",
        "logo.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
    }
    yml = "draft_docs: drafts/\ntheme: {name: material, logo: logo.svg}\nnav: [index.md, faulty.md]\nhooks: [a.py]\n"
    write(tmp_path / "docs", notes)
    write(tmp_path, {"mkdocs.yml": yml, "site/sitemap.xml": "", "site/sitemap.xml.gz": "", "site/old.html": "walrus"})
    git(tmp_path, "init", "-q")
    said = pressmark(tmp_path, "init", "--public").stdout
    for words in ("The public gets 2 notes", "  docs/logo.svg", "  docs/vetoed.md", "mkdocs.yml:4: hooks", "replaces"):
        assert words in said
    commit(tmp_path)
    assert pressmark(tmp_path, "build").returncode == 0
    site = files_in(tmp_path / "site")
    assert {"views/list/index.html", "data.csv"} <= {name.removeprefix("raw/") for name in site}
    assert not [name for name, data in site.items() if b"walrus" in data]
    assert "zip" not in Workspace.at(tmp_path).config.attachments.types
    assert (files_in(tmp_path / "docs").keys(), git(tmp_path, "status", "--porcelain")) == (notes.keys(), "")


@pytest.mark.parametrize(("docs_dir", "note"), [(".", "project/a.md"), ("../docs", "docs/a.md")])
def test_without_the_flag_nothing_is_public(tmp_path, docs_dir, note):
    write(tmp_path, {"project/mkdocs.yaml": f"docs_dir: {docs_dir}\n", note: "这个服务", "project/site/mine": ""})
    git(tmp_path, "init", "-q")
    write_starter(root := tmp_path / "project", plan_starter(root))
    workspace = Workspace.at(root)
    made = validate(workspace)
    assert (workspace.config.content, workspace.config.site.language) == (docs_dir, "zh")
    assert (len(made.public.documents), len(made.internal.documents)) == (0, 1)
    assert list(files_in(root / "site")) == ["mine"]


@pytest.mark.parametrize(
    ("files", "content", "complaint"),
    [
        ({}, None, "no mkdocs.yml here. Leave out --public"),
        ({"web/mkdocs.yml": ""}, None, 'There is one in "web"'),
        ({"mkdocs.yml": "", "vault/a.md": ""}, "vault", "not the docs_dir"),
        ({"mkdocs.yml": "", "manifests/public-documents.json": "{}"}, None, "here already"),
        ({"mkdocs.yml": "exclude_docs: !ENV HIDDEN"}, None, "cannot tell which"),
        ({"mkdocs.yml": "plugins: [{encryptcontent: {global_password: a}}]"}, None, "cannot tell which"),
    ],
)
def test_the_flag_is_refused_where_it_could_publish_too_much(tmp_path, files, content, complaint):
    write(tmp_path, {"docs/a.md": "", **files})
    with pytest.raises(Refused, match=complaint):
        plan_starter(tmp_path, content and tmp_path / content, public=True)


def test_a_project_without_rules_gets_a_glob(imported):
    public = imported("", ["docs/README.md", "docs/a/README.md"]).public
    assert (public.documents, public.exclude) == (("**/*.md",), ("README.md",))


@pytest.mark.parametrize(
    ("yml", "files"),
    [
        ("exclude_docs: |\n  *.md  # Notes\n  !index.md", {}),
        ("draft_docs: /a/", {}),
        ("plugins: [{exclude: {glob: ['a/*']}}]", {}),
        ("plugins: {group: {plugins: [{exclude: {regex: ['.*b']}}]}}", {}),
        ("plugins: [encryptcontent]", {"docs/a/b.md": "---\npassword: x\n---\n"}),
        ("", {"docs/a/.meta.yml": "draft: true"}),
    ],
)
def test_a_project_with_rules_gets_each_page_listed(imported, yml, files):
    public = imported(yml, {"docs/a/b.md": "", **files}).public
    assert (public.documents, public.exclude) == (("index.md",), ("a/**",))


def test_snippets_are_sources_of_the_audiences_whose_pages_include_them(imported):
    yml = (
        "draft_docs: parts/\nmarkdown_extensions:\n- pymdownx.snippets:\n"
        "    base_path: [!relative $docs_dir, code, ..]\n    auto_append: [.abbr.md, gone.md]\n"
    )
    names = "a.py:1:3\n; off.py\n\nparts/used.md:intro\nsecret.md\nother.md\n../mkdocs.yml\nhttps://example.org/a"
    files = dict.fromkeys(["code/a.py", "code/off.py", "code/deep.py", "code/team.py", "docs/.abbr.md"], "")
    files |= {
        "docs/index.md": f'```\n  --8<--\n{names}\n  --8<--\n```\n;--8<-- "off.py"',
        "docs/other.md": "",
        "docs/secret.md": '---\npublish: false\n---\n--8<-- "team.py"',
        "docs/parts/used.md": "--8<-- 'deep.py'\n--8<-- 'parts/used.md'",
        "docs/parts/unused.md": "",
    }
    result = imported(yml, files)
    assert (result.config.markdown.snippet_folders, result.config.markdown.append) == (("docs", "code"), (".abbr.md",))
    assert result.public.sources == ("code/a.py", "code/deep.py", "docs/.abbr.md", "docs/parts/used.md")
    assert result.public.exclude == ("parts/unused.md",)
    assert result.internal.sources == ("code/a.py", "code/deep.py", "code/team.py", "docs/.abbr.md")
    assert {'snippet "../mkdocs.yml"', 'snippet "https://example.org/a"'} <= left_behind(result).keys()


def test_only_redirects_to_public_pages_are_in_the_public_manifest(imported):
    maps = "{a.md: index.md#top, b.md: a.md, c.md: wip.md, d.md: gone.md, e.md: 'https://example.org', f.html: a.md}"
    result = imported(f"draft_docs: wip.md\nplugins: [{{redirects: {{redirect_maps: {maps}}}}}]", ["docs/wip.md"])
    assert result.public.redirects == {"a.md": "index.md", "b.md": "index.md"}
    assert result.internal.redirects == {"c.md": "wip.md"}
    assert [key.split('"')[1] for key in left_behind(result)] == ["d.md", "e.md", "f.html"]


def test_a_note_that_links_to_the_readme_is_published_and_exposed(tmp_path):
    write(tmp_path, {"mkdocs.yml": "site_name: A", "README.md": "# Hello", "docs/a.md": "", "NOTES.md": "Zqx"})
    (tmp_path / "docs/index.md").symlink_to("../README.md")
    write_starter(tmp_path, plan_starter(tmp_path, None, public=True))
    assert read_vault(tmp_path).public.notes[-1].file.body == "# Hello"
    assert [source.path for source in find_exposure(Workspace.at(tmp_path))[0].sources] == ["README.md"]

    (tmp_path / "docs/notes.md").symlink_to("../NOTES.md")
    [refusal] = read_vault(tmp_path).diagnostics
    assert (refusal.severity, refusal.path) == ("error", "docs/notes.md")
    assert 'Add "NOTES.md" to "sources"' in refusal.message
