"""Makes links follow a reworded heading, in the notes where the user may do that and the new words may stand."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from reader_service.changes.fragments import Address, Retyper
from reader_service.changes.places import is_setting, real_path
from reader_service.drafts.rules import is_decision_in_force
from reader_service.publishing.breaks.find import BrokenLink, broken_links
from reader_service.publishing.breaks.model import Break, Mend, Obstacle
from reader_service.publishing.moves import Moves
from reader_service.publishing.permissions import Permissions
from site_builder.source.circles import Circle
from site_builder.source.model import Note, Vault

Chosen = bool | Collection[str]
"""The ids of some mends, or whether to take all."""


@dataclass(frozen=True)
class Mending:
    breaks: list[Break]
    mends: list[Mend]
    edits: dict[str, bytes]
    """Of the chosen mends, by workspace path."""


def mend_links(permissions: Permissions, after: Vault, moves: Moves, cache: Path | None, chosen: Chosen) -> Mending:
    """`after` is `permissions.vault` with the change. A chosen id that is not offered mends nothing."""
    found, files = broken_links(permissions, after, moves, cache), _Files(permissions, after)
    told = [each.told for each in found]
    by_file: dict[str, dict[int, BrokenLink]] = defaultdict(dict)
    for number, each in enumerate(found):
        if each.rewording and not (obstacle := files.obstacle(each.link.text.file.path, each.rewording.mend.path)):
            by_file[real_path(after, each.link.text.file.path)][number] = each
        elif each.told.cause == "heading_changed":
            told[number] = replace(each.told, obstacle=obstacle if each.rewording else "by_hand")
    mends, edits = dict[str, Mend](), dict[str, bytes]()
    for file, links in by_file.items():
        text, keeps_words = next(iter(links.values())).link.text, files.is_decision(file)
        retyper = Retyper(after, text.file, text.parsed)
        wanted = {n: (Address.of(each.link.reference), each.rewording) for n, each in links.items() if each.rewording}
        offered = {address: rewording.fragment for address, rewording in wanted.values()}
        retyped, taken = retyper.retyped(offered, keeps_words=keeps_words), {}
        for number, (address, (mend, fragment)) in wanted.items():
            if address not in retyped.addresses:
                told[number] = replace(told[number], obstacle="by_hand")
                continue
            is_chosen = chosen if isinstance(chosen, bool) else mend.id in chosen
            mends[mend.id], told[number] = mend, replace(told[number], mend=mend.id, mended=is_chosen)
            if is_chosen:
                taken[address] = fragment
        if taken:
            edits[file] = (retyped if taken == offered else retyper.retyped(taken, keeps_words=keeps_words)).data
    return Mending(told, list(mends.values()), edits)


class _Files:
    def __init__(self, permissions: Permissions, vault: Vault) -> None:
        self._permissions, self._vault = permissions, vault

    def obstacle(self, file: str, target: str) -> Obstacle | None:
        """To writing a heading of the note `target` into the file."""
        vault, real = self._vault, real_path(self._vault, file)
        if is_setting(vault, real) or not (self._permissions.writes(file) and self._permissions.writes(real)):
            return "read_only"
        for note in self._users[real]:
            stays_inside = note.path not in vault.public.reasons or target in vault.public.reasons
            if not stays_inside or Circle(vault, vault.note_areas.get(note.path, ())).is_closed(target):
                return "other_readers"
        return None

    def is_decision(self, real: str) -> bool:
        """One in force must read as it did."""
        return any(is_decision_in_force(note.properties.type, note.properties.status) for note in self._users[real])

    @cached_property
    def _users(self) -> dict[str, list[Note]]:
        """The notes that show each file: as their own, as a pointer page's source or as a snippet."""
        users: dict[str, list[Note]] = defaultdict(list)
        for note in (*self._vault.internal.notes, *self._vault.public.notes):
            for path in (note.file.path, *([note.pointed.path] if note.pointed else ()), *note.snippet_paths):
                users[real_path(self._vault, path)].append(note)
        return users
