"""A composed document with a record of where its references led, and how that is kept for later processes."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from site_builder.diagnostics import Diagnostic
from site_builder.links.locator import Locator
from site_builder.links.outline import Outline, Text
from site_builder.links.page_results import Request
from site_builder.links.resolver import Destination, Resolver, ToDocument
from site_builder.markdown.model import Reference
from site_builder.pipeline.documents import Composed
from site_builder.pipeline.sealed_cache import SealedCache, key_of
from site_builder.snapshot.model import canonical_json, sha256
from site_builder.source.model import Audience, Vault

Answer = tuple[Text, Reference, Destination]
Results = tuple[tuple[Request, bytes], ...]
"""Each query on the page, with a digest of its outcome."""


class Derivation(NamedTuple):
    outline: Outline
    audience: Audience
    locator: Locator
    answers: tuple[Answer, ...]
    """In the order asked, so an embed comes before the references in the text that it brings."""
    results: Results
    composed: Composed
    diagnostics: tuple[Diagnostic, ...]


class _StoredAnswer(NamedTuple):
    path: str
    text: int
    """An index into the texts of the note at `path`."""
    reference: Reference
    destination: str


class _Stored(NamedTuple):
    answers: tuple[_StoredAnswer, ...]
    results: Results
    composed: Composed
    diagnostics: tuple[Diagnostic, ...]


def _described(destination: Destination) -> str:
    """Given the reference, equal only for destinations that read the same on a page."""
    if isinstance(destination, ToDocument):
        return destination.outline.fingerprint + ("-" if destination.is_closed else "+") + (destination.rival or "")
    return repr(destination)


class DerivationCache:
    """One audience's, on disk. An entry is used only if each of its references still leads where it did."""

    def __init__(self, folder: Path, vault: Vault, audience: Audience, outlines: Mapping[str, Outline]) -> None:
        self._entries = SealedCache(folder / f"composed-{audience}.db")
        self._settings = sha256(
            canonical_json((audience, vault.config, vault.strict_line_breaks, dict(vault.property_types)))
        )
        self._audience, self._outlines = audience, outlines

    def load(self, wanted: Collection[Outline], resolver: Resolver, locator: Locator) -> dict[str, Derivation]:
        """By vault path. Their results are yet to be checked."""
        outlines = {self._key(outline): outline for outline in wanted}
        decoder, found = msgspec.msgpack.Decoder(_Stored), {}
        entries = self._entries.load(list(outlines))
        while entries:
            key, value = entries.popitem()
            outline, stored = outlines[key], decoder.decode(value)
            if (answers := self._confirmed(stored, resolver)) is not None:
                found[outline.note.path] = Derivation(outline, self._audience, locator, answers, *stored[1:])
        return found

    def save(self, derivations: Collection[Derivation]) -> None:
        self._entries.save((self._key(derivation.outline), self._encoded(derivation)) for derivation in derivations)
        self._entries.trim(map(self._key, self._outlines.values()), len(self._outlines))

    def _key(self, outline: Outline) -> bytes:
        return key_of(self._settings, outline.fingerprint)

    def _confirmed(self, stored: _Stored, resolver: Resolver) -> tuple[Answer, ...] | None:
        answers = []
        for path, index, reference, described in stored.answers:
            # It is there: it is the note's own, or that of an embed which has just been confirmed.
            text = self._outlines[path].texts[index]
            destination = resolver.resolve(text, reference)
            if _described(destination) != described:
                return None
            answers.append((text, reference, destination))
        return tuple(answers)

    def _encoded(self, derivation: Derivation) -> bytes:
        answers = tuple(
            _StoredAnswer(text.note.path, self._outlines[text.note.path].texts.index(text), reference, _described(to))
            for text, reference, to in derivation.answers
        )
        return msgspec.msgpack.encode(_Stored(answers, derivation.results, derivation.composed, derivation.diagnostics))
