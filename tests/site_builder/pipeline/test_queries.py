import pytest

from site_builder.memory_cache import MemoryCache
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.query.running import run_query
from site_builder.source.vault import read_vault
from tests.site_builder.links.conftest import Built
from tests.site_builder.query.vaults import ALL_PROPERTIES, rows
from tests.workspaces import GIT_ENVIRONMENT, commit, make_workspace, write

QUERIES = {
    "ratings": '```dataview\nTABLE rating FROM "Books"\n```',
    "prices": "```base\nfilters: rating > 5\nviews: [{type: table, order: [file.name, price]}]\n```",
    "tasks": "```dataview\nTASK\n```",
}
NOTES = {
    "Index.md": "\n\n".join(QUERIES.values()),
    "Books/Kim.md": "---\nrating: 9\nprice: 4\n---\nProse.",
    "Books/She.md": "---\nrating: 2\nprice: 7\n---\nProse.",
    "Films/Up.md": "---\nrating: 3\n---\n- [ ] Watch",
}


@pytest.mark.parametrize("keeps", ["memory", "disk"])
@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("Books/Kim.md", "Prose", "Verse", []),
        ("Index.md", "```dataview\nTASK", "More words.\n\n```dataview\nTASK", []),
        ("Books/She.md", "price: 7", "price: 8", []),
        ("Books/Kim.md", "price: 4", "price: 5", ["prices"]),
        ("Films/Up.md", "rating: 3", "rating: 4", ["prices"]),
        ("Books/She.md", "rating: 2", "rating: 3", ["ratings", "prices"]),
        ("Films/Up.md", "[ ]", "[x]", ["tasks"]),
    ],
)
def test_an_edit_runs_only_the_queries_that_read_what_it_changed(
    tmp_path, monkeypatch, keeps, path, old, new, expected
):
    root, memory = make_workspace(tmp_path / "ws", NOTES, config=ALL_PROPERTIES), MemoryCache()
    ran = []

    def watched(language, text, *others):
        ran.append(next(name for name, query in QUERIES.items() if text.strip() in query))
        return run_query(language, text, *others)

    def build():
        ran.clear()
        if keeps == "memory":
            return make_snapshots(read_vault(root, memory=memory))
        return make_snapshots(read_vault(root), tmp_path / "cache")

    monkeypatch.setattr("site_builder.pipeline.queries.run_query", watched)
    build()
    assert ran == list(QUERIES), "the audiences share a result that reads the same for both"
    commit(root, {f"content/{path}": NOTES[path].replace(old, new)})
    build()
    assert ran == expected


def commit_at(root, monkeypatch, moment, files):
    monkeypatch.setitem(GIT_ENVIRONMENT, "GIT_COMMITTER_DATE", moment)
    return commit(root, files)


def test_today_is_the_day_of_the_audiences_own_revision_in_the_sites_zone(tmp_path, monkeypatch):
    notes = {"A.md": 'Day `= dateformat(date(today), "d.M.")`\n\n![[v/Now.base]]', "v/Now.base": "", "B.md": ""}
    root = make_workspace(tmp_path, notes, public={"documents": ["A.md"]}, config='site.timezone = "Asia/Shanghai"')
    base = "formulas: {at: now()}\nviews: [{type: table, order: [formula.at], limit: 1}]"
    revision = commit_at(root, monkeypatch, "2026-02-03T20:00:00Z", {"content/v/Now.base": base})
    commit_at(root, monkeypatch, "2026-06-01T00:00:00Z", {"content/B.md": "later"})
    built = Built(make_snapshots(read_vault(root)))
    assert built.public.manifest.revision == revision
    assert built.page().p.get_text() == "Day 4.2. (as of 2026-02-04)"
    assert built.page().select_one("time")["datetime"] == "2026-02-04T04:00:00+08:00"
    assert built.markdown().strip().endswith("Results as of 2026-02-04")
    assert built.page(audience="internal").p.get_text() == "Day 1.6. (as of 2026-06-01)"


def test_a_notes_times_are_its_first_and_last_commit_and_an_edit_is_the_clock(tmp_path, monkeypatch):
    query = (
        '```dataview\nTABLE WITHOUT ID file.ctime.month, file.mtime > date(2026-09-01), file.mtime.month FROM "B"\n```'
    )
    root = make_workspace(tmp_path, {"A.md": query, "B.md": "one"})
    commit_at(root, monkeypatch, "2026-04-01T00:00:00Z", {"content/B.md": "two"})
    assert rows(Built(make_snapshots(read_vault(root))).page()) == [["1", "false", "4"]]
    write(root, {"content/B.md": "three"})
    assert rows(Built(make_snapshots(read_vault(root))).page())[0][:2] == ["1", "true"]
