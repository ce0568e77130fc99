"""The parts of the last snapshots that were made, which the next build uses again where it can."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from site_builder.links.locator import Locator
from site_builder.links.names import Names
from site_builder.links.outline import Outline
from site_builder.pipeline.attachments import Known
from site_builder.pipeline.derivations import Derivation
from site_builder.pipeline.queries import Recorded
from site_builder.source.model import Audience, Vault


@dataclass
class Parts:
    """Each says what it was made from, and is checked against the vault before it is used again."""

    settings: tuple[object, ...] = ()
    paths: tuple[str, ...] = ()
    names: Names = field(default_factory=lambda: Names(()))
    outlines: Mapping[str, Outline] = field(default_factory=dict)
    locators: list[Locator] = field(default_factory=list)
    derivations: dict[Audience, Mapping[str, Derivation]] = field(default_factory=dict)
    results: dict[Audience, Mapping[bytes, Recorded]] = field(default_factory=dict)
    attachments: Known = field(default_factory=dict)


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
