"""Records where a page's references led, and checks an earlier record."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from site_builder.links.labels import title
from site_builder.links.locator import Locator
from site_builder.links.outline import Outline, Text
from site_builder.links.resolver import Destination, Resolver, ToDocument
from site_builder.markdown.model import Reference
from site_builder.source.circles import Circle
from site_builder.source.model import Selection, Vault

_Key = tuple[Text, str, str, str]


class Answer(Struct, frozen=True, array_like=True, gc=False):
    path: str
    text: int
    """An index into the texts of the note at `path`."""
    reference: Reference
    destination: str
    """Given the reference, equal only for the same file, reached in the same way."""
    fingerprint: str = ""
    """Of the outline of the note that it leads to, if it leads to one."""
    as_linked: str = ""
    """All that a link takes from that note. Empty if the page shows more of it."""


class RecordingResolver(Resolver):
    def __init__(
        self, vault: Vault, selection: Selection, locator: Locator, outlines: Mapping[str, Outline], circle: Circle
    ) -> None:
        super().__init__(vault, selection, locator, outlines, circle)
        self._asked: dict[_Key, tuple[Reference, Destination]] = {}
        self._shown: set[_Key] = set()

    def start_recording(self) -> None:
        self._asked, self._shown = {}, set()

    def resolve(self, text: Text, reference: Reference) -> Destination:
        key = (text, reference.syntax, reference.target, reference.fragment)
        if key not in self._asked:
            self._asked[key] = (reference, super().resolve(text, reference))
        return self._asked[key][1]

    def shown(self, text: Text, reference: Reference) -> Destination:
        self._shown.add((text, reference.syntax, reference.target, reference.fragment))
        return super().shown(text, reference)

    def resolve_unrecorded(self, text: Text, reference: Reference) -> Destination:
        return super().resolve(text, reference)

    def answers(self) -> tuple[Answer, ...]:
        return tuple(self._answer(key, *asked) for key, asked in self._asked.items())

    def notes(self) -> frozenset[str]:
        """The vault paths of those that the answers lead to."""
        return frozenset(to.path for _, to in self._asked.values() if isinstance(to, ToDocument))

    def confirms(self, answers: Iterable[Answer]) -> bool:
        """Whether each would read on a page as it did."""
        outlines, look_up = self._outlines, self._look_up
        for answer in answers:
            # It is there: it is the note's own, or that of an embed which has just been confirmed.
            to = look_up(outlines[answer.path].texts[answer.text], answer.reference)
            if _described(to) != answer.destination:
                return False
            is_same = not isinstance(to, ToDocument) or to.outline.fingerprint == answer.fingerprint
            if not (is_same or (answer.as_linked and answer.as_linked == _as_linked(to))):
                return False
        return True

    def _answer(self, key: _Key, reference: Reference, to: Destination) -> Answer:
        text = key[0]
        asked = text.note.path, int(text.file is not text.note.file), reference, _described(to)
        if not isinstance(to, ToDocument):
            return Answer(*asked)
        return Answer(*asked, to.outline.fingerprint, "" if key in self._shown else _as_linked(to))


def _described(destination: Destination) -> str:
    if isinstance(destination, ToDocument):
        return f"{destination.outline.note.path}\0{destination.is_closed:d}{destination.rival or ''}"
    return repr(destination)


def _as_linked(destination: Destination) -> str:
    if not isinstance(destination, ToDocument):
        return ""
    place = destination.place
    return repr((title(destination.outline), place and (place.anchor, place.passages is None)))
