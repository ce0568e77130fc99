"""A composed document with a record of all that it was made from, and how that is kept for later processes."""

from collections.abc import Collection, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from site_builder.diagnostics import Diagnostic
from site_builder.links.outline import Outline
from site_builder.links.page_results import Request
from site_builder.pipeline.documents import Composed
from site_builder.pipeline.recording import Answer
from site_builder.pipeline.sealed_cache import SealedCache, key_of
from site_builder.snapshot.model import canonical_json, sha256
from site_builder.source.model import Audience, Vault


class Derivation(Struct, frozen=True, array_like=True, kw_only=True):
    """It holds no outline, so that a note need not be parsed, nor stay in memory, for it to be used again."""

    fingerprint: str
    """Of the note's outline."""
    audience: Audience
    answers: tuple[Answer, ...]
    """In the order asked, so an embed comes before the references in the text that it brings."""
    results: tuple[tuple[Request, bytes], ...]
    """Each query on the page, with a digest of its outcome."""
    notes: frozenset[str]
    """The vault paths of those that the answers lead to, and its own. Only a query reads any other."""
    bases: tuple[str, ...]
    """The vault paths of those that its own text embeds."""
    composed: Composed
    diagnostics: tuple[Diagnostic, ...]


class DerivationCache:
    """One audience's, on disk."""

    def __init__(self, folder: Path, vault: Vault, audience: Audience, outlines: Mapping[str, Outline]) -> None:
        self._entries = SealedCache(folder / f"composed-{audience}.db")
        self._settings = sha256(
            canonical_json((audience, vault.config, vault.strict_line_breaks, dict(vault.property_types)))
        )
        self._outlines = outlines

    def load(self, wanted: Collection[Outline]) -> dict[str, Derivation]:
        """By vault path. Their answers and results are yet to be checked."""
        paths = {self._key(outline.fingerprint): outline.note.path for outline in wanted}
        decoder = msgspec.msgpack.Decoder(Derivation)
        return {paths[key]: decoder.decode(value) for key, value in self._entries.load(list(paths)).items()}

    def save(self, derivations: Collection[Derivation]) -> None:
        self._entries.save((self._key(each.fingerprint), msgspec.msgpack.encode(each)) for each in derivations)
        self._entries.trim((self._key(each.fingerprint) for each in self._outlines.values()), len(self._outlines))

    def _key(self, fingerprint: str) -> bytes:
        return key_of(self._settings, fingerprint)
