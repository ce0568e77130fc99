"""An audience's composed notes, held so that an edit costs no pass over them all."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from site_builder.diagnostics import Diagnostic
from site_builder.pipeline.derivations import Derivation


class _Dependents:
    """Which notes an edit can reach. It only grows, so it is right for every build that shares it."""

    def __init__(self, derivations: Mapping[str, Derivation]) -> None:
        self._by_note: dict[str, set[str]] = {}
        """Under the empty path are those with a query."""
        self.add(derivations)

    def of(self, edited: Iterable[str]) -> set[str]:
        return set[str]().union(*(self._by_note.get(path, ()) for path in ("", *edited)))

    def add(self, derivations: Mapping[str, Derivation]) -> None:
        for path, derivation in derivations.items():
            for note in ("",) if derivation.results else derivation.notes:
                self._by_note.setdefault(note, set()).add(path)


@dataclass(frozen=True)
class Linked:
    derivations: Mapping[str, Derivation]
    """By vault path, in navigation order."""
    reached: Mapping[str, Derivation]
    """Those of them that the last change may have touched."""
    bases: frozenset[str]
    """The vault paths of those that the notes embed."""
    diagnostics: tuple[Diagnostic, ...]
    dependents: _Dependents

    @classmethod
    def of(cls, derivations: Mapping[str, Derivation], failed: Collection[Diagnostic] = ()) -> "Linked":
        """`failed` tells why other notes could not be composed."""
        return cls(derivations, derivations, *_summed(derivations.values(), failed), _Dependents(derivations))

    def updated(self, reached: Mapping[str, Derivation]) -> "Linked":
        every = {**self.derivations, **reached}
        self.dependents.add(reached)
        if _summed(reached.values()) == _summed([self.derivations[path] for path in reached]):
            return Linked(every, reached, self.bases, self.diagnostics, self.dependents)
        return Linked(every, reached, *_summed(every.values()), self.dependents)


def _summed(
    derivations: Collection[Derivation], failed: Collection[Diagnostic] = ()
) -> tuple[frozenset[str], tuple[Diagnostic, ...]]:
    notable = [each for each in derivations if each.diagnostics or each.bases]
    bases = frozenset(base for each in notable for base in each.bases)
    return bases, (*failed, *(found for each in notable for found in each.diagnostics))
