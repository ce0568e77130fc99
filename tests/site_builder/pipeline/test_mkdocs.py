"""Snippets and links of MkDocs' dialect, from the files to the snapshots."""

import re

import pytest

from site_builder.authoring.exposure import exposure_of
from site_builder.diagnostics import Refused
from site_builder.memory_cache import MemoryCache
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.config import parse_config
from site_builder.source.vault import read_vault
from tests.workspaces import commit, make_workspace, write

CONFIG = '[links]\nbroken = "warn"\n[markdown]\nmkdocs = true\n'
PROGRAM = "one\n# --8<-- [start:a]\ntwo\n# --8<-- [end:a]\n<!-- three -->\n"


def workspace(tmp_path, notes, sources=(), config=""):
    """Notes whose names start with `in` are internal."""
    public = {"documents": [name for name in notes if not name.startswith(("in", "../"))], "sources": list(sources)}
    public["documents"] = [name for name in public["documents"] if name.endswith(".md")]
    return make_workspace(tmp_path, notes, public, config=CONFIG + config)


def bodies(snapshot, path="a.md"):
    document = snapshot.documents[path]
    return snapshot.html(document), snapshot.markdown(document)


def words(html):
    return " ".join(re.sub("<[^>]*>", "", html).split())


def found(made):
    return [(each.code, each.path, each.line) for each in made.diagnostics]


def test_code_takes_files_sections_and_ranges(tmp_path):
    note = '- ```\n  --8<-- "p.py:a"\n  --8<--\n  p.py:1:1,5\n  ;off.py\n  --8<--\n  ;--8<-- "p.py"\n  ```\n'
    made = make_snapshots(read_vault(workspace(tmp_path, {"a.md": note, "../p.py": PROGRAM}, ["p.py"])))
    assert found(made) == []
    assert bodies(made.public)[1] == '- ```\n  two\n  one\n  <!-- three -->\n  \n  --8<-- "p.py"\n  ```\n'


def test_a_snippet_brings_sections_definitions_and_further_snippets(tmp_path):
    notes = {
        "a.md": '--8<-- "log.md"\n\n## Own\n\n[b] CLI[^1]\n\n!!! tip\n    --8<-- "deep.txt"\n\n- [ ] task\n',
        "b.md": "[x](a.md#first)",
        "../log.md": '---\nowner: SECRET\n---\n# Log\n\n## First\n\n--8<-- "deep.txt"\n\n[^1]: foot\n',
        "../deep.txt": "deep\n\n[b](b.md) %%SECRET%%\n",
        "../end.txt": "[b]: b.md\n*[CLI]: Command line\n",
    }
    root = workspace(tmp_path, notes, ["log.md", "*.txt"], 'append = ["end.txt"]\n')
    made = make_snapshots(vault := read_vault(root))
    document, (html, markdown) = made.public.documents["a.md"], bodies(made.public)
    assert found(made) == []
    assert (document.title, document.links) == ("Log", ("b.md",))
    assert [markdown[slice(*each.markdown)].split("\n")[0] for each in document.sections] == [
        "# Log",
        "## First",
        "## Own",
    ]
    assert words(html) == "Log First deep b Own b CLI[1] Tip deep b task foot"
    assert '<abbr title="Command line">' in html
    assert "> [!tip]\n> deep\n>\n> [b](" in markdown
    assert "SECRET" not in html + markdown
    assert {each.path for each in exposure_of(vault, made.public).sources} == {"log.md", "deep.txt", "end.txt"}


@pytest.mark.parametrize("fence", ["", "```\n"])
def test_no_range_or_section_reaches_a_comment_or_the_frontmatter(tmp_path, fence):
    other = "---\nowner: SECRET\n---\n%%\n--8<-- [start:s]\nSECRET\n%%\nshown <b hidden>SECRET</b>\n--8<-- [end:s]\n"
    lines = "".join(f'--8<-- "content/b.md{part}"\n' for part in ("", ":s", ":2:2", ":6:8"))
    made = make_snapshots(read_vault(workspace(tmp_path, {"a.md": fence + lines + fence, "b.md": other})))
    html, markdown = bodies(made.public)
    assert words(html) == "shown shown shown"
    assert made.public.documents["a.md"].embeds == ("b.md",)
    assert "SECRET" not in html + markdown


def test_a_snippet_reads_nothing_that_the_manifest_does_not_allow(tmp_path):
    names = ["content/inner.md", "unlisted.py", "../outside.txt", "link.txt", "draft.md", "https://a.example/b", "no"]
    notes = {
        "a.md": "".join(f'--8<-- "{name}"\n' for name in names) + '```\n--8<-- "unlisted.py"\n```\n%%\n--8<-- "no"\n%%',
        "inner.md": "SECRET",
        "inside.md": '--8<-- "content/inner.md"',
        "../unlisted.py": "SECRET",
        "../../outside.txt": "SECRET",
        "../draft.md": "---\npublish: false\n---\nSECRET",
    }
    root = workspace(tmp_path / "repository", notes, ["draft.md"])
    (root / "link.txt").symlink_to("unlisted.py")
    made = make_snapshots(read_vault(root))
    assert found(made) == [("broken_snippet", "content/a.md", line) for line in (1, 2, 3, 4, 5, 6, 7, 9)]
    html, markdown = bodies(made.public)
    assert words(html) == " ".join(["Not available"] * 8)
    assert not [name for name in ("SECRET", *names[:-1]) if name in html + markdown]
    assert words(bodies(made.internal, "inside.md")[0]) == "SECRET"


def test_a_cycle_a_flood_and_a_missing_appendix_are_reported(tmp_path):
    floods = {f"../f{n}.txt": f'--8<-- "f{n + 1}.txt"\n' * 40 for n in range(3)}
    notes = {"a.md": '--8<-- "s.txt"', "b.md": '--8<-- "f0.txt"', "../s.txt": 'x\n--8<-- "s.txt"', "../f3.txt": "x"}
    made = make_snapshots(read_vault(workspace(tmp_path, notes | floods, ["*.txt"], 'append = ["none.md"]\n')))
    assert {("broken_snippet", "s.txt", 2), ("broken_snippet", "pressmark.toml", 5)} < set(found(made))
    assert "snippet_limit" in {each.code for each in made.diagnostics}


def test_an_edit_of_a_snippet_reaches_warm_builds_and_the_version(tmp_path):
    root = workspace(tmp_path / "w", {"a.md": '--8<-- "s.txt"', "b.md": "![[a]]", "../s.txt": "old"}, ["*.txt"])
    memory, cache = MemoryCache(), tmp_path / "cache"
    cache.mkdir()
    make_snapshots(read_vault(root, memory=memory), cache)
    write(root, {"s.txt": "new"})
    cold = make_snapshots(read_vault(root)).public
    assert cold.manifest.working_draft
    assert "new" in bodies(cold, "b.md")[0]
    assert make_snapshots(read_vault(root), cache).public.id == cold.id
    assert make_snapshots(read_vault(root, memory=memory)).public.id == cold.id
    revision = commit(root)
    assert make_snapshots(read_vault(root)).public.manifest.revision == revision
    write(root, {"s.txt": None})
    assert make_snapshots(read_vault(root)).public.manifest.working_draft


def test_links_lead_where_they_do_in_mkdocs(tmp_path):
    links = {
        "[x](../b/)": "document/g/b.md",
        "[x](../b.md#one)": "document/b.md#one",
        "[x](../b.md#two)": "document/b.md#two",
        "[x](/docs/g/)": "document/g/README.md",
        "[x](/g/b/#_1)": "document/g/b.md#_1",
        '<a href="../../b/">x</a>': "document/b.md",
        '<img src="../p.svg">': "attachment/g/p.svg",
        "![x](../p.svg)": "attachment/p.svg",
    }
    picture = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    notes = {"g/a.md": "\n\n".join(links), "g/b.md": "author: SECRET\n\nText\n\n# 中文", "g/README.md": "x"}
    notes |= {"b.md": "## One {#two}\n## Two {#one}", "p.svg": picture, "g/p.svg": picture}
    made = make_snapshots(read_vault(workspace(tmp_path, notes, config='[site]\nurl = "https://a.example/docs/"\n')))
    assert found(made) == []
    assert re.findall(r'"pressmark:([^"]*)"', bodies(made.public, "g/a.md")[0]) == list(links.values())
    assert made.public.documents["g/b.md"].title == "中文"
    assert "SECRET" not in "".join(bodies(made.public, "g/b.md"))


def test_the_markdown_is_standard(tmp_path):
    note = '## A {#b}\n\n- x\n\n    === "T :smile:"\n        ??? bug "B"\n            *c*{ .d }\n\n            e\nf'
    made = make_snapshots(read_vault(workspace(tmp_path, {"a.md": note})))
    expected = "## A\n\n- x\n\n    > **T 😄**\n  >\n  > > [!bug]- B\n  > > *c*\n  > >\n  > > e\n\nf\n"
    assert bodies(made.public)[1] == expected


@pytest.mark.parametrize("line", ['snippet_folders = [".."]', 'append = ["https://a.example/b"]', 'without = ["toc"]'])
def test_bad_settings_are_refused(line):
    with pytest.raises(Refused) as refused:
        parse_config(f"[markdown]\n{line}\n".encode())
    assert [(each.code, each.line) for each in refused.value.diagnostics] == [("config_invalid", 2)]
