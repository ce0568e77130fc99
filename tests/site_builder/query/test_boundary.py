"""On generated vaults and queries: nothing that the public may not see shapes a result, and a warm build is right."""

import random

import pytest

from site_builder.memory_cache import MemoryCache
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.vault import read_vault
from tests.workspaces import GIT_ENVIRONMENT, commit, files_in, make_workspace, pressmark

SECRET = "zzhush"
CONFIG = 'links.broken = "warn"\nsite.properties = ["cost", "friend", "stage"]\n'
OPEN = [f"{folder}open {number}" for number, folder in enumerate(["", "a/", "a/", "a/b/", "", "指南/"])]
CLOSED = [f"{folder}{SECRET} {number}" for number, folder in enumerate(["", "a/", "a/b/"])]

DATAVIEW_VALUES = [
    *("cost", "salary", "stage", "friend", "friend.cost", "friend.file.name", "rival", "rival.cost", "mood", "aside"),
    *("file.size", "file.tags", "file.inlinks", "file.outlinks", "file.aliases", "file.frontmatter", "file"),
    *("file.lists.text", "file.tasks.line", "file.lists.lineCount", "file.tasks.outlinks", "meta(friend)", "row"),
    *("string(friend)", "length(file.inlinks)", "cost + default(salary, 0)", "this.file.inlinks", "date(today)"),
    f'length(string(link("{CLOSED[0]}").cost))',
    f"[[{CLOSED[1]}]].file.size",
]
DATAVIEW_SOURCES = [
    "",
    "FROM #shared",
    'FROM "a"',
    "FROM -#shared",
    "FROM [[open 0]]",
    f"FROM outgoing([[{CLOSED[0]}]])",
]
BASE_VALUES = [
    *("cost", "salary", "stage", "friend", "friend.asFile().size", "friend.asFile().properties", "rival", "random()"),
    *("file.size", "file.tags", "file.links", "file.backlinks", "file.embeds", "file.properties", "today()"),
    *("friend.toString()", "file.hasProperty('salary')", "file.hasLink(this)", "this.file.backlinks.length"),
    f"file('{CLOSED[0]}').size",
    f"link('{CLOSED[1]}').asFile().properties",
]


def some_dataview(chance):
    first, second, third = chance.sample(DATAVIEW_VALUES, 3)
    head = chance.choice([f"TABLE {first} AS a, {second} AS b", f"LIST {first}", "TASK"])
    step = chance.choice(["", "", f"WHERE {third}", f"SORT {third} DESC LIMIT 3", f"FLATTEN {third} AS c"])
    if chance.random() < 0.2:
        head, step = "TABLE length(rows), rows.cost, rows.salary", f"GROUP BY {chance.choice(['salary', 'stage'])}"
    return f"```dataview\n{head} {chance.choice(DATAVIEW_SOURCES)}\n{step}\n```"


def some_base(chance):
    first, second, third = chance.sample(BASE_VALUES, 3)
    extra = chance.choice(["", f'filters: "{third}"', "groupBy: {property: salary}", "sort: [{property: formula.a}]"])
    return (
        f'```base\nformulas:\n  a: "{first}"\n  b: "{second}"\nviews:\n  - type: {chance.choice(["table", "cards"])}\n'
        f"    order: [file.name, formula.a, formula.b, cost, salary]\n    summaries: {{cost: Sum, salary: Sum}}\n"
        f"    {extra}\n```"
    )


def some_note(shown, hidden):
    """`shown` chooses all that is public if the note is, and `hidden` its comments and unlisted properties."""

    def secret():
        return f"{SECRET}{'x' * hidden.randrange(30)}"

    def link(chance):
        return f"[[{chance.choice([*OPEN, *CLOSED])}|someone]]"

    unlisted = hidden.sample([f"salary: {hidden.randrange(9999)}", f'rival: "{link(hidden)}"', f"# {secret()}"], 2)
    listed = [f"cost: {shown.randrange(99)}", f'friend: "{link(shown)}"', f"stage: open %%{secret()}%%"]
    listed.append(f"tags: [{shown.choice(['shared', 'other', 'shared/below'])}]")
    lines = "\n".join(f"aside:: {secret()} [[{hidden.choice(OPEN)}]] #{secret()}" for _ in range(hidden.randint(1, 4)))
    body = [
        f"%%\n{lines}\n\n- [ ] {secret()}\n%%",
        f"mood:: fine {shown.randrange(9)} <!-- {secret()} -->",
        f"- [{shown.choice(' x')}] Ask {link(shown)} %%[aside:: {secret()}]%% ![[{SECRET} embedded]]\n  - below",
        f"%% ![[{hidden.choice([SECRET, 'open'])}.png]] %% {shown.choice(['![[open.png]]', 'None.'])}",
    ]
    return "---\n" + "\n".join([*listed, *unlisted]) + "\n---\n" + "\n\n".join(body) + "\n"


def notes(names, shown_seed, hidden_seed):
    return {
        f"content/{name}.md": some_note(random.Random(f"{shown_seed}{name}"), random.Random(f"{hidden_seed}{name}"))
        for name in names
    }


def some_workspace(root, seed):
    chance = random.Random(seed)
    pages = {
        f"Index {n}.md": "\n\n".join(chance.choice([some_dataview, some_base])(chance) for _ in range(20))
        for n in range(3)
    }
    pages["Index 0.md"] += "\n\nOf `= length(this.file.inlinks)`, `= [[open 1]].salary`."
    public = {"documents": [*pages, *(f"{name}.md" for name in OPEN)]}
    make_workspace(
        root,
        pages | {f"{SECRET} embedded.md": SECRET, "open.png": b"open", f"{SECRET}.png": b"shut"},
        public=public,
        config=CONFIG,
    )
    commit(root, notes([*OPEN, *CLOSED], seed, seed))
    return root


def snapshot_ids(root, cache=None, memory=None):
    made = make_snapshots(read_vault(root, memory=memory), cache)
    return made.public.id, made.internal.id, made.diagnostics


def results(root, audience):
    snapshot = getattr(make_snapshots(read_vault(root)), audience)
    pages = [document for path, document in snapshot.documents.items() if path.startswith("Index")]
    return [(snapshot.html(page), snapshot.markdown(page), page.attachments) for page in pages]


@pytest.mark.parametrize("seed", range(6))
def test_comments_unlisted_properties_and_other_notes_change_no_public_result(tmp_path, seed):
    root = some_workspace(tmp_path, seed)
    public, internal = results(root, "public"), results(root, "internal")
    html = "".join(page[0] for page in public)
    assert html.count('<div class="query">') >= 54, "nearly every query runs"
    assert SECRET not in str(public).lower()
    commit(root, notes(OPEN, seed, "edited") | notes(CLOSED, "edited", "edited"))
    assert results(root, "public") == public
    assert results(root, "internal") != internal
    commit(root, notes(OPEN, "edited", "edited"))
    assert results(root, "public") != public


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10, 12))
def test_editing_a_note_that_is_not_public_changes_no_byte_of_the_site(tmp_path, seed, monkeypatch):
    root = some_workspace(tmp_path, seed)
    assert pressmark(root, "build").returncode == 0
    site = files_in(root / "site")
    assert [name for name, data in site.items() if SECRET.encode() in data.lower()] == []
    monkeypatch.setitem(GIT_ENVIRONMENT, "GIT_COMMITTER_DATE", "2026-05-05T00:00:00Z")
    commit(root, notes(CLOSED, "edited", "edited"))
    assert pressmark(root, "build").returncode == 0
    assert files_in(root / "site") == site


@pytest.mark.parametrize("seed", range(20, 22))
def test_after_any_edits_remembered_results_equal_fresh_ones(tmp_path, seed):
    root, chance, memory = some_workspace(tmp_path / "ws", seed), random.Random(seed), MemoryCache()
    for step in range(6):
        name = chance.choice([*OPEN, *CLOSED, f"a/{SECRET} new"])
        is_deleted = name in CLOSED and (root / f"content/{name}.md").exists() and chance.random() < 0.5
        commit(root, {f"content/{name}.md": None} if is_deleted else notes([name], step, step))
        fresh = snapshot_ids(root)
        assert snapshot_ids(root, memory=memory) == fresh, step
        assert snapshot_ids(root, cache=tmp_path / "cache") == fresh, step
