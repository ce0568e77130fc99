"""How people name a snapshot: by its id, by the start of it, by audience for the last built, or as `published`."""

from site_builder.diagnostics import Refused, error
from site_builder.snapshot.store import BUILT, PUBLISHED, Store


def short(digest: str) -> str:
    return digest[:12]


def nothing_published() -> Refused:
    return Refused(error("unknown_snapshot", "Nothing has been published yet. Run `pressmark sync`."))


def resolve_id(store: Store, name: str) -> str:
    if name == PUBLISHED:
        if (served := store.pointer(PUBLISHED)) is None:
            raise nothing_published()
        return served.internal
    if name in ("public", "internal"):
        built = store.pointer(BUILT)
        if built is None:
            raise Refused(error("unknown_snapshot", "Nothing has been built yet. Run `pressmark build`."))
        return built.public if name == "public" else built.internal
    matches = [snapshot_id for snapshot_id in store.ids() if name and snapshot_id.startswith(name.lower())]
    if not matches:
        message = f"No snapshot's id starts with {name!r}. `pressmark snapshot list` shows those that there are."
        raise Refused(error("unknown_snapshot", message))
    if len(matches) > 1:
        message = f"{len(matches)} ids start with {name!r}, such as {short(matches[0])}. Type more of the id."
        raise Refused(error("ambiguous_snapshot", message))
    return matches[0]
