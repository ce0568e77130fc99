"""Composes the documents of one circle, each with a record of where its references led.

A document follows from its outline, the config, the results of its queries and what it takes from those destinations.
While they stay the same it is not composed again, for either audience.
"""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Refused, Severity
from site_builder.links.embeds import EmbedCheck
from site_builder.links.outline import Outline
from site_builder.links.page_results import Outcome, Request
from site_builder.links.properties import Typing
from site_builder.links.resolver import base_named
from site_builder.links.validation import relations
from site_builder.pipeline.derivations import Derivation, DerivationCache
from site_builder.pipeline.documents import addressed, compose
from site_builder.pipeline.parsing import parse_problems
from site_builder.pipeline.queries import Queries
from site_builder.pipeline.recording import RecordingResolver
from site_builder.source.model import Note, Selection, Vault

_NOTES_AT_ONCE = 100
"""These are linked while later ones are still being parsed."""


class Composer:
    def __init__(
        self,
        vault: Vault,
        selection: Selection,
        outlines: Mapping[str, Outline],
        resolver: RecordingResolver,
        queries: Queries,
        cache: DerivationCache | None,
    ) -> None:
        self._cache = cache
        self._config, self._selection, self._outlines = vault.config, selection, outlines
        self._public = vault.public.reasons
        self._resolver, self._queries, self._typing = resolver, queries, Typing.of(vault, selection.audience)
        self._severity: Severity = "error" if vault.config.links.broken == "error" else "warning"
        self.diagnostics: list[Diagnostic] = []
        """Of the notes that could not be composed. The others' are in their derivations."""

    def derive(
        self, notes: Sequence[Note], earlier: list[Mapping[str, Derivation]], after_each: Callable[[], None]
    ) -> dict[str, Derivation]:
        """By vault path. `earlier` were made with the same config."""
        embeds = EmbedCheck(self._resolver, self._config.limits)
        derived, fresh = {}, []
        for start in range(0, len(notes), _NOTES_AT_ONCE):
            outlines = [self._outlines[note.path] for note in notes[start : start + _NOTES_AT_ONCE]]
            known = self._known(outlines, earlier)
            sound, problems = embeds.check(outline for outline in outlines if outline.note.path not in known)
            self.diagnostics += problems
            for outline in outlines:
                if (path := outline.note.path) in known:
                    derived[path] = self._reused(known[path], outline)
                elif derivation := self._composed(outline, is_sound=path in sound):
                    derived[path] = derivation
                    fresh.append(derivation)
                after_each()
        if self._cache and fresh:
            self._cache.save(fresh)
        return derived

    def _known(self, outlines: list[Outline], earlier: list[Mapping[str, Derivation]]) -> dict[str, Derivation]:
        """Those that still hold: from memory, or else from disk."""
        known, missing = {}, []
        for outline in outlines:
            path = outline.note.path
            candidates = (derived[path] for derived in earlier if path in derived)
            if found := next((candidate for candidate in candidates if self._holds(candidate, outline)), None):
                known[path] = found
            else:
                missing.append(outline)
        if self._cache and missing:
            stored = self._cache.load(missing)
            known |= {path: found for path, found in stored.items() if self._holds(found, self._outlines[path])}
        return known

    def _holds(self, derivation: Derivation, outline: Outline) -> bool:
        properties = outline.note.properties
        # Each audience has its own rule for a succession that leads nowhere.
        if derivation.audience != self._selection.audience and (properties.supersedes or properties.superseded_by):
            return False
        return (
            derivation.fingerprint == outline.fingerprint
            and self._resolver.confirms(derivation.answers)
            and all(self._queries.digest(request) == digest for request, digest in derivation.results)
        )

    def _reused(self, found: Derivation, outline: Outline) -> Derivation:
        resolver, audience, public = self._resolver, self._selection.audience, outline.note.path in self._public
        if (found.audience, found.composed.document.public) == (audience, public):
            return found
        resolver.start_recording()
        composed = addressed(found.composed, outline, resolver, self._typing, public=public)
        if added := resolver.answers():
            found = replace(found, answers=found.answers + added, notes=found.notes | resolver.notes())
        return replace(found, audience=audience, composed=composed)

    def _composed(self, outline: Outline, *, is_sound: bool) -> Derivation | None:
        resolver, path = self._resolver, outline.note.path
        resolver.start_recording()
        results: dict[Request, bytes] = {}

        def answer(request: Request) -> Outcome:
            if request not in results:
                results[request] = self._queries.digest(request)
            return self._queries.answer(request)

        found = relations(outline, resolver, self._severity)
        bases = tuple(filter(None, (base_named(resolver.resolve(*embed)) for embed in outline.extent.embeds)))
        diagnostics = [*found.diagnostics]
        for text in outline.texts:
            diagnostics += parse_problems(text.file, text.parsed)
        try:
            composed = compose(outline, found, resolver, answer, self._config) if is_sound else None
        except Refused as refusal:
            composed, diagnostics = None, [*diagnostics, *refusal.diagnostics]
        if composed is None:
            self.diagnostics += diagnostics
            return None
        composed = addressed(composed, outline, resolver, self._typing, public=path in self._public)
        return Derivation(
            fingerprint=outline.fingerprint,
            audience=self._selection.audience,
            answers=resolver.answers(),
            results=tuple(results.items()),
            notes=resolver.notes() | {path},
            bases=bases,
            composed=composed,
            diagnostics=(*diagnostics, *composed.diagnostics),
        )
