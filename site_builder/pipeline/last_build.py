"""The parts of the last snapshots that were made, which the next build uses again where it can."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from operator import is_not

from site_builder.areas import Area
from site_builder.links.locator import Locator
from site_builder.links.names import Names
from site_builder.links.outline import Outline
from site_builder.pipeline.attachments import Known
from site_builder.pipeline.linked import Linked
from site_builder.pipeline.manifests import Manifests
from site_builder.pipeline.queries import Recorded
from site_builder.source.model import Audience, Note, Vault


@dataclass
class Parts:
    """Each says what it was made from, and is checked against the vault before it is used again."""

    settings: tuple[object, ...] = ()
    vault: Vault | None = None
    names: Names = field(default_factory=lambda: Names(()))
    outlines: Mapping[str, Outline] = field(default_factory=dict)
    locators: dict[tuple[Audience, tuple[Area, ...]], Locator] = field(default_factory=dict)
    linked: dict[Audience, Linked] = field(default_factory=dict)
    results: dict[Audience, Mapping[bytes, Recorded]] = field(default_factory=dict)
    attachments: Known | None = None
    manifests: Manifests | None = None

    def names_for(self, vault: Vault) -> Names:
        is_same = self.vault and (self.vault.paths is vault.paths or self.vault.paths == vault.paths)
        return self.names if is_same else Names(vault.paths)

    def edited_in(self, vault: Vault) -> dict[str, Note] | None:
        """The notes that differ, by vault path, if all are at the same addresses and every name leads to the same file.

        Then a document can differ only if it has a query, or if it is one of these notes or names one.
        """
        before = self.vault
        if before is None or (vault.note_areas, vault.unreadable) != (before.note_areas, before.unreadable):
            return None
        edited = {}
        for now, was in (vault.public, before.public), (vault.internal, before.internal):
            if not (now.agrees_with(was) and len(self.linked[was.audience].derivations) == len(was.notes)):
                return None
            for note in compress(now.notes, map(is_not, now.notes, was.notes)):
                if _place(note) != _place(earlier := self.outlines[note.path].note):
                    return None
                if note != earlier:
                    edited[note.path] = note
        return edited


def _place(note: Note) -> tuple[object, ...]:
    return note.properties.permalink, note.properties.aliases, note.file.form, note.pointed and note.pointed.path


class LastBuild:
    """Threads may share one, since parts are never changed once they are kept."""

    def __init__(self) -> None:
        self._last = Parts()

    def recall(self, vault: Vault) -> Parts:
        tree = vault.files.tree
        last, settings = (
            self._last,
            (tree.root, tree.prefix, vault.config, vault.strict_line_breaks, vault.property_types),
        )
        return last if last.settings == settings else Parts(settings)

    def keep(self, parts: Parts) -> None:
        self._last = parts
