"""Reads a tree's listed notes. After a reading of one with the same layout, it reads only those that were edited."""

from collections.abc import Mapping
from typing import NamedTuple

from site_builder.source.config import Config
from site_builder.source.files import VaultFiles
from site_builder.source.layout import Layout, read_layout
from site_builder.source.model import Audience
from site_builder.source.notes import ReadNotes, read_notes
from site_builder.source.selection import READS, reasons_for
from site_builder.source.tree import Tree


class Reading(NamedTuple):
    layout: Layout
    files: VaultFiles
    notes: ReadNotes
    reasons: Mapping[Audience, Mapping[str, str]]


class LastReadings:
    """Keeps those of two layouts, since a publish reads the vault with and without its new files in turn.

    Threads may share one, since a reading is never changed once it is kept.
    """

    def __init__(self) -> None:
        self._kept: tuple[Reading, ...] = ()

    def read(self, tree: Tree, config: Config) -> Reading:
        kept = self._kept
        updates = (_updated(earlier, tree) for earlier in kept if earlier.files.config == config)
        reading = next(filter(None, updates), None) or _whole(tree, config)
        self._kept = (reading, *(earlier for earlier in kept if earlier.layout is not reading.layout))[:2]
        return reading


def _whole(tree: Tree, config: Config) -> Reading:
    layout = read_layout(tree, config)
    notes = read_notes(sorted(layout.listed), layout.files, layout.listings)
    return Reading(layout, layout.files, notes, _reasons(layout, notes))


def _updated(earlier: Reading, tree: Tree) -> Reading | None:
    layout, before = earlier.layout, earlier.notes
    edited = tree.edits_since(earlier.files.tree)
    if edited is None or not layout.outlasts(edited):
        return None
    if not (edited or before.unreadable) and tree == earlier.files.tree:
        return earlier
    tree.share_symlinks(earlier.files.tree)
    files = layout.files.of(tree)
    again = before.indirect | before.unreadable | layout.listed.intersection(map(files.vault_path, edited))
    notes = read_notes(sorted(again), files, layout.listings, before.without(again))
    is_same = notes.unreadable == before.unreadable and notes.vetoes.keys() == before.vetoes.keys()
    return Reading(layout, files, notes, earlier.reasons if is_same else _reasons(layout, notes))


def _reasons(layout: Layout, notes: ReadNotes) -> dict[Audience, dict[str, str]]:
    return {audience: reasons_for(audience, layout.listings, notes) for audience in READS}
