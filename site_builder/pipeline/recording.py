"""Records where a page's references led, and checks an earlier record."""

from collections.abc import Mapping

from site_builder.links.locator import Locator
from site_builder.links.outline import Outline, Text
from site_builder.links.resolver import Destination, Resolver, ToDocument
from site_builder.markdown.model import Reference
from site_builder.pipeline.derivations import Answer, Derivation
from site_builder.source.circles import Circle
from site_builder.source.model import Selection, Vault


class RecordingResolver(Resolver):
    def __init__(
        self, vault: Vault, selection: Selection, locator: Locator, outlines: Mapping[str, Outline], circle: Circle
    ) -> None:
        super().__init__(vault, selection, locator, outlines, circle)
        self.answers: dict[tuple[Text, str, str, str], Answer] = {}

    def resolve(self, text: Text, reference: Reference) -> Destination:
        key = (text, *_named(reference))
        if key not in self.answers:
            self.answers[key] = (text, reference, super().resolve(text, reference))
        return self.answers[key][2]

    def resolve_unrecorded(self, text: Text, reference: Reference) -> Destination:
        return super().resolve(text, reference)

    def answers_after(self, earlier: tuple[Answer, ...]) -> tuple[Answer, ...]:
        """Each once, however many builds pass them on."""
        if not self.answers:
            return earlier
        known = {(text, *_named(reference)): (text, reference, to) for text, reference, to in earlier}
        return tuple((known | self.answers).values())

    def confirms(self, derivation: Derivation) -> bool:
        resolve, same_names = super().resolve, derivation.locator is self._locator
        return all(
            (same_names and self._still_there(destination)) or resolve(text, reference) == destination
            for text, reference, destination in derivation.answers
        )

    def _still_there(self, destination: Destination) -> bool:
        """Spares most lookups. Not those that reach a pointer page, which may be by way of its source."""
        if not isinstance(destination, ToDocument):
            return False
        note = destination.outline.note
        selected = note.path in self._selection.reasons and destination.is_closed == self._is_closed(note.path)
        return selected and note.pointed is None and self._outlines[note.path] is destination.outline


def _named(reference: Reference) -> tuple[str, str, str]:
    return reference.syntax, reference.target, reference.fragment
