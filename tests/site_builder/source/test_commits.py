import random
import unicodedata

from site_builder.memory_cache import MemoryCache
from site_builder.source.scan import scan
from tests.workspaces import git, make_workspace

NAMES = ["a.md", "x/a.md", "x", "笔记.md", "é.md", unicodedata.normalize("NFD", "é.md")]


def test_a_commit_read_after_another_has_the_files_that_it_has_when_read_first(tmp_path):
    chance, memory, root = random.Random(0), MemoryCache(), make_workspace(tmp_path, {"a.md": "A", "b.md": "Longer"})
    blobs, first = git(root, "rev-parse", "HEAD:content/a.md", "HEAD:content/b.md").split(), git(root, "rev-parse", "@")
    kinds = [f"{mode},{blob}" for mode in ("100644", "100755", "120000") for blob in blobs] + [f"160000,{first}"]
    git(root, "config", "core.precomposeUnicode", "false")
    for _ in range(25):
        for name in chance.sample(NAMES, 2):
            change = ("--add", "--replace", "--cacheinfo", f"{chance.choice(kinds)},content/{name}")
            git(root, "update-index", *chance.choice([change, ("--force-remove", f"content/{name}")]))
        commit = git(root, "commit-tree", "-m", "Change", git(root, "write-tree"))
        after, alone = scan(root, commit, memory), scan(root, commit, MemoryCache())
        assert (after.entries, after.clashes) == (alone.entries, alone.clashes)
