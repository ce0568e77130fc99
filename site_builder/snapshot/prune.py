"""Removes what is no longer wanted. The caller holds the workspace lock from the plan to its end.

Names go before what they name: log entries, then records, then objects. Readers take no lock, so an object stays for a
grace period after the last snapshot that needed it went.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from site_builder.diagnostics import Refused
from site_builder.snapshot.publications import Publication, Publications, Published
from site_builder.snapshot.store import Store

GRACE = timedelta(hours=1)


@dataclass(frozen=True)
class Retention:
    """Which publications go. With neither limit none does; with both, those beyond both."""

    keep: int | None = None
    older_than: timedelta | None = None

    def expired(self, published: Published, log: list[Publication], now: datetime) -> list[Publication]:
        if self.keep is None and self.older_than is None:
            return []
        return [
            entry
            for entry in log[: -(self.keep or 1)]
            if not published.serves(entry) and (self.older_than is None or now - entry.published_at > self.older_than)
        ]


@dataclass(frozen=True)
class Plan:
    entries: list[Publication]
    snapshots: list[str]
    objects: list[str]
    """Those whose grace period is over."""
    unused: Mapping[str, datetime]
    """Those and the ones that wait, each with the time since which nothing needs it."""

    @property
    def waiting(self) -> int:
        return len(self.unused) - len(self.objects)


def plan_prune(store: Store, publications: Publications, retention: Retention, now: datetime | None = None) -> Plan:
    """Refuses if a manifest that stays cannot be read, since then any object may be needed."""
    now = now or datetime.now(UTC)
    if (published := publications.current()) is None:
        publications.require_empty_log()
    log = publications.log(published) if published else []
    entries = retention.expired(published, log, now) if published else []
    named = [*filter(None, map(store.pointer, store.pointers())), *set(log).difference(entries)]
    wanted = {snapshot_id for pointer in named for snapshot_id in (pointer.public, pointer.internal)}
    stored = set(store.ids())

    needed = {digest for snapshot_id in stored & wanted for digest in _needs(store, snapshot_id)}
    # An object that an earlier prune found unused may have been needed again since.
    just_freed: set[str] = set()
    for snapshot_id in stored - wanted:
        with suppress(Refused):
            just_freed.update(_needs(store, snapshot_id))
    known = {digest: since for digest, since in store.unused().items() if digest not in just_freed}
    unused = {digest: known.get(digest, now) for digest in store.objects() if digest not in needed}
    objects = [digest for digest, since in unused.items() if now - since >= GRACE]
    return Plan(entries, sorted(stored - wanted), objects, unused)


def carry_out(plan: Plan, store: Store, publications: Publications) -> None:
    # First, so that a kill cannot leave an object with a time from before it was last needed.
    if plan.unused != store.unused():
        store.note_unused(plan.unused)
    if (plan.entries or plan.snapshots) and (published := publications.current()):
        publications.forget(published, plan.entries)
    for snapshot_id in plan.snapshots:
        store.remove(snapshot_id)
    for digest in plan.objects:
        store.remove_object(digest)


def _needs(store: Store, snapshot_id: str) -> Iterable[str]:
    return (*store.record(snapshot_id).parts, *store.open(snapshot_id).manifest.objects())
