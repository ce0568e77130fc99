"""The renames between publications that are sure enough for a draft to follow them."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import msgspec

from reader_service.documents.library import Library
from reader_service.documents.likeness import ALIKE, likeness, pairs_of_words
from reader_service.documents.lineage import moves
from reader_service.documents.sources import SnapshotSources, Sources
from site_builder.workspace import Workspace

_RECENT_PUBLICATIONS = 50


class _Redirects(msgspec.Struct):
    redirects: dict[str, str] = {}


def renames_between(workspace: Workspace, old_id: str, new_id: str) -> dict[str, str]:
    """From old path to new. A redirect says where a note went, and else its text may. It knows no scope."""
    store = workspace.reader_store()
    old, new = map(Sources(store).of, (old_id, new_id))
    before, after = old.apart_from(new), new.apart_from(old)
    gone, arrived = before.keys() - after.keys(), after.keys() - before.keys()
    if not (gone and arrived):
        return {}
    redirects = msgspec.json.decode(store.manifest_json(new_id), type=_Redirects).redirects
    stated = {path: redirects[path] for path in sorted(gone) if redirects.get(path) in arrived}
    guessed = _sure_renames(old, new, store.read) if gone - stated.keys() else {}
    taken = set(stated.values())
    return {path: later for path, later in guessed.items() if later not in taken} | stated


def _sure_renames(old: SnapshotSources, new: SnapshotSources, read: Callable[[str], bytes]) -> dict[str, str]:
    """From old path to new. The lineage also counts a namesake, and a note that may have become several."""

    def has_same_words(path: str, later: str) -> bool:
        sources = filter(None, (old.get(path), new.get(later)))
        return likeness(*(pairs_of_words(read(each.markdown_sha256).decode()) for each in sources)) >= ALIKE

    single = {path: later[0] for path, later in moves(old, new, read).items() if len(later) == 1}
    claims = Counter(single.values())
    return {
        path: later
        for path, later in single.items()
        if claims[later] == 1 and later not in old and has_same_words(path, later)
    }


def renamed_lately(library: Library, path: str) -> str | None:
    """Where the last note at this path is now, for a rename in git, which leaves no redirect.

    It knows no scope, so the path that it gives must still be looked up in a view.
    """
    snapshots = library._snapshots
    later: list[SnapshotSources] = []
    for entry in reversed(snapshots.log(snapshots.published())[-_RECENT_PUBLICATIONS:]):
        later.append(snapshots.sources.of(entry.internal))
        if path in later[-1]:
            break
    else:
        return None
    for before, after in pairwise(reversed(later)):
        if path not in after and not (path := _sure_renames(before, after, snapshots.store.read).get(path, "")):
            return None
    return path


def renamed_from(library: Library, path: str, snapshot_id: str) -> list[str]:
    """The path that this note had before that snapshot renamed it, if it did. It knows no scope either."""
    snapshots = library._snapshots
    ids = (entry.internal for entry in snapshots.log(snapshots.published()))
    earlier_id = next((earlier for earlier, later in pairwise(ids) if later == snapshot_id), None)
    if earlier_id is None:
        return []
    before, after = map(snapshots.sources.of, (earlier_id, snapshot_id))
    renames = _sure_renames(before, after, snapshots.store.read)
    return [old for old, new in renames.items() if new == path]
