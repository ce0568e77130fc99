"""Which notes have which properties."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from site_builder.source.names import fold


class PropertyUse(Struct, frozen=True):
    name: str
    """As it is first spelled."""
    count: int
    paths: list[str]


def property_uses(names_by_path: Mapping[str, Iterable[str]]) -> list[PropertyUse]:
    """The most used first. Names that differ only in letter case are one, as they are in `site.properties`."""
    found: dict[str, tuple[str, dict[str, None]]] = {}
    for path, names in names_by_path.items():
        for name in names:
            found.setdefault(fold(name), (name, {}))[1][path] = None
    uses = (PropertyUse(name, len(paths), list(paths)) for name, paths in found.values())
    return sorted(uses, key=lambda use: (-use.count, fold(use.name)))
