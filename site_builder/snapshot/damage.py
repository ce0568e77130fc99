"""Tells which snapshots, and which files of them, the damaged parts of a store belong to."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Refused, error, in_order
from site_builder.progress import Progress, silent
from site_builder.snapshot.names import short
from site_builder.snapshot.store import REPAIR, STORE_FOLDER, Store, record_key

_MOST_NAMED = 5
_AT_ONCE = 500

Losses = Mapping[str, Mapping[str, str]]
"""By snapshot: the vault path that each lost object is of, by its hash. Empty where the manifest itself is lost."""


class Damage:
    """Opens the snapshots. `check` then reads the objects."""

    def __init__(self, store: Store, ids: Iterable[str]) -> None:
        self._store, self._ids = store, list(ids)
        self.objects: set[str] = set()
        """Those that the manifests name."""
        self.parts: set[str] = set()
        """The objects that the manifests are made of."""
        self.unopened: dict[str, Diagnostic] = {}
        self._faults: dict[str, Diagnostic] = {}
        for snapshot_id in self._ids:
            try:
                self.parts.update(store.record(snapshot_id).parts)
                self.objects.update(store.open(snapshot_id).manifest.objects())
            except Refused as refusal:
                self.unopened[snapshot_id] = _about_record(snapshot_id, refusal.diagnostics[0])

    def check(self, others: Iterable[str] = (), progress: Progress = silent) -> dict[str, bool]:
        """Whether each is sound, of the objects that the manifests name and the others."""
        digests = sorted(self.objects.union(others))
        for done in range(0, len(digests), _AT_ONCE):
            progress("Verifying", done, len(digests))
            faults = self._store.faults(digests[done : done + _AT_ONCE])
            self._faults |= {digest: refusal.diagnostics[0] for digest, refusal in faults.items()}
        return {digest: digest not in self._faults for digest in digests}

    def strays(self) -> set[str]:
        """The damaged objects that no snapshot needs. None is certain while a manifest cannot be read."""
        return set() if self.unopened else self._faults.keys() - self.objects - self.parts

    def losses(self) -> Losses:
        losses: dict[str, dict[str, str]] = {}
        for snapshot_id in self._ids:
            if snapshot_id in self.unopened:
                losses[snapshot_id] = {}
            elif self._faults:
                with suppress(Refused):  # It was pruned meanwhile.
                    paths = dict(self._store.open(snapshot_id).manifest.objects_with_paths())
                    if lost := {digest: paths[digest] for digest in paths.keys() & self._faults.keys()}:
                        losses[snapshot_id] = lost
        return losses

    def diagnostics(self, losses: Losses) -> tuple[Diagnostic, ...]:
        """One for each file of the store."""
        faults = {found.path: found for found in (*self._faults.values(), *self.unopened.values())}
        needers: dict[tuple[str, str], list[str]] = {}
        for snapshot_id, lost in losses.items():
            places = [(self._faults[digest].path, f'"{path}"') for digest, path in lost.items()]
            for place in places or [(self.unopened[snapshot_id].path, "The manifest")]:
                needers.setdefault(place, []).append(snapshot_id)
        for (file, subject), ids in needers.items():
            message = f"{subject} of {_snapshots(ids)} cannot be read. {faults[file].message}"
            faults[file] = replace(faults[file], message=message)
        return in_order(faults.values())


def _about_record(snapshot_id: str, found: Diagnostic) -> Diagnostic:
    if found.code != "unknown_snapshot":
        return found
    message = f"This file of the store is missing. {REPAIR}"
    return error("damaged_store", message, f"{STORE_FOLDER}/{record_key(snapshot_id)}")


def _snapshots(ids: Sequence[str]) -> str:
    others = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return f"snapshot{'s' if len(ids) > 1 else ''} {', '.join(map(short, ids[:_MOST_NAMED]))}{others}"
