"""Reads the whole store and checks every hash and every name in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from site_builder.diagnostics import Diagnostic, Refused, error, in_order
from site_builder.progress import Progress, silent
from site_builder.snapshot.damage import Damage
from site_builder.snapshot.publications import Publications
from site_builder.snapshot.store import REPAIR, Store


@dataclass(frozen=True)
class Verified:
    snapshots: int
    objects: int
    damaged: tuple[str, ...]
    """The ids of the snapshots that cannot be read whole."""
    diagnostics: tuple[Diagnostic, ...]


def verify_store(store: Store, only: Sequence[str] = (), progress: Progress = silent) -> Verified:
    """With `only`, just those snapshots and their objects."""
    faults: list[Diagnostic] = []

    @contextmanager
    def noting_faults() -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            faults.extend(refusal.diagnostics)

    # Pointers first: what they name was stored before them, so a build that runs meanwhile raises no false alarm.
    pointed: dict[str, str] = {}
    for name in () if only else store.pointers():
        with noting_faults():
            if pointer := store.pointer(name):
                pointed |= {pointer.public: name, pointer.internal: name}
    ids = list(dict.fromkeys(only)) or store.ids()
    for lost in sorted(pointed.keys() - set(ids)):
        message = f"The pointer `{pointed[lost]}` names snapshot {lost}, which is missing. {REPAIR}"
        faults.append(error("damaged_store", message))

    damage = Damage(store, ids)
    count = len(damage.check(() if only else store.objects(), progress))
    losses = damage.losses()
    return Verified(len(ids), count, tuple(losses), in_order([*faults, *damage.diagnostics(losses)]))


def verify_publications(store: Store, publications: Publications) -> list[Diagnostic]:
    """That the `published` pointer and the log can be read, agree, and name only snapshots that are stored."""
    try:
        published = publications.current()
        if published is None:
            publications.require_empty_log()
            return []
        log = publications.log(published)
    except Refused as refusal:
        return list(refusal.diagnostics)
    stored = set(store.ids())
    messages = [
        f"The publication of {entry.commit} names snapshot {lost}, which is missing. {REPAIR}"
        for entry in log
        for lost in (entry.public, entry.internal)
        if lost not in stored
    ]
    if not any(map(published.serves, log)):
        messages.append("The log lacks the snapshot that is served. Restore it, or run `pressmark snapshot release`.")
    return [error("damaged_store", message) for message in messages]
