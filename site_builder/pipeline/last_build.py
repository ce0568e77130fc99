"""The parts of the last snapshots that were made, which the next build uses again where it can."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from site_builder.areas import Area
from site_builder.diagnostics import Diagnostic
from site_builder.links.locator import Locator
from site_builder.links.names import Names
from site_builder.links.outline import Outline
from site_builder.pipeline.attachments import Known
from site_builder.pipeline.derivations import Derivation
from site_builder.pipeline.queries import Recorded
from site_builder.snapshot.model import SnapshotManifest
from site_builder.source.model import Audience, Note, Vault


@dataclass
class Parts:
    """Each says what it was made from, and is checked against the vault before it is used again."""

    settings: tuple[object, ...] = ()
    vault: Vault | None = None
    names: Names = field(default_factory=lambda: Names(()))
    outlines: Mapping[str, Outline] = field(default_factory=dict)
    locators: dict[tuple[Audience, tuple[Area, ...]], Locator] = field(default_factory=dict)
    derivations: dict[Audience, Mapping[str, Derivation]] = field(default_factory=dict)
    results: dict[Audience, Mapping[bytes, Recorded]] = field(default_factory=dict)
    attachments: Known | None = None
    manifests: dict[Audience, SnapshotManifest] = field(default_factory=dict)
    place_problems: list[Diagnostic] = field(default_factory=list)
    """Those of addresses and of the navigation."""

    def names_for(self, vault: Vault) -> Names:
        return self.names if self.vault and self.vault.paths == vault.paths else Names(vault.paths)

    def differs_only_in_text(self, vault: Vault, changed: Mapping[str, Note]) -> bool:
        """Whether the audiences have the same notes at the same addresses, and every name leads to the same file.

        Then a document can differ only if it has a query, or if it is one of the `changed` notes or names one.
        """
        if (before := self.vault) is None:
            return False
        pairs = (vault.public, before.public), (vault.internal, before.internal)
        return (
            all(now.agrees_with(was) and len(self.derivations[was.audience]) == len(was.notes) for now, was in pairs)
            and (vault.note_areas, vault.unreadable) == (before.note_areas, before.unreadable)
            and all(_place(note) == _place(self.outlines[path].note) for path, note in changed.items())
        )


def _place(note: Note) -> tuple[object, ...]:
    return note.properties.permalink, note.properties.aliases, note.pointed and note.pointed.path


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
