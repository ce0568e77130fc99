import json

import pytest

from site_builder.snapshot.model import sha256
from tests.reader_service.sync.syncing import published, refusal, served_text, synced
from tests.workspaces import commit, pressmark

pytestmark = pytest.mark.slow


def result(root, *arguments):
    return json.loads(pressmark(root, "snapshot", *arguments, "--json").stdout)


def publish_twice(root):
    first = synced(root).snapshot.id
    commit(root, {"content/a.md": "second"})
    return first, synced(root).snapshot.id


def test_a_rollback_holds_publishing_until_it_is_released(root):
    first, second = publish_twice(root)
    assert result(root, "rollback", first[:8])["snapshot_id"] == first
    commit(root, {"content/a.md": "third"})
    assert (refusal(root).code, served_text(root)) == ("publishing_held", "first")
    rows = {row.split()[0]: row for row in pressmark(root, "snapshot", "list").stdout.splitlines()}
    assert rows[first].endswith("published, served, held")
    assert rows[second].endswith("published")
    assert result(root, "diff", "published", second)["documents"]["changed"] == ["a.md"]
    assert result(root, "release")["snapshot_id"] == second
    synced(root)
    assert served_text(root) == "third"


def test_only_a_whole_snapshot_that_was_published_can_be_rolled_back_to(root):
    first, second = publish_twice(root)
    commit(root, {"content/a.md": "only built"})
    pressmark(root, "build")
    next(root.rglob(sha256(b"first"))).write_text("damaged")
    codes = [result(root, "rollback", name)["diagnostics"][0]["code"] for name in ("internal", first)]
    assert codes == ["not_published", "damaged_store"]
    assert (published(root).internal, published(root).held) == (second, False)


def test_prune_removes_a_publication_only_when_asked_and_not_in_a_dry_run(root):
    first, _ = publish_twice(root)
    assert result(root, "prune", "--older-than", "30d")["snapshots"] == []
    assert pressmark(root, "snapshot", "prune", "--older-than", "soon").returncode == 2
    assert first in result(root, "prune", "--keep", 1, "--dry-run")["snapshots"]
    assert first in result(root, "prune", "--keep", 1)["snapshots"]
    assert not (root / f"snapshots/manifests/{first}.json").exists()
    assert result(root, "verify")["diagnostics"] == []
