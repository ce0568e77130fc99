"""Composes the documents of one circle, each with a record of where its references led.

A document follows from its outline, the config, the results of its queries and those destinations, which hold the
outlines of the notes that it embeds. While they stay the same it is not composed again, for either audience.
"""

from collections.abc import Callable, Mapping, Sequence

from site_builder.diagnostics import Diagnostic, Refused, Severity
from site_builder.links.embeds import EmbedCheck
from site_builder.links.locator import Locator
from site_builder.links.outline import Outline
from site_builder.links.page_results import Outcome, Request
from site_builder.links.properties import Typing
from site_builder.links.validation import relations
from site_builder.pipeline.derivations import Derivation, DerivationCache
from site_builder.pipeline.documents import addressed, compose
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
        locator: Locator,
        outlines: Mapping[str, Outline],
        resolver: RecordingResolver,
        queries: Queries,
        cache: DerivationCache | None,
    ) -> None:
        self._cache = cache
        self._config, self._selection, self._outlines = vault.config, selection, outlines
        self._public, self._locator = vault.public.reasons, locator
        self._resolver, self._queries, self._typing = resolver, queries, Typing.of(vault, selection.audience)
        self._severity: Severity = "error" if vault.config.links.broken == "error" else "warning"
        self.diagnostics: list[Diagnostic] = []

    def derive(
        self, notes: Sequence[Note], earlier: list[Mapping[str, Derivation]], after_each: Callable[[], None]
    ) -> dict[str, Derivation]:
        """By vault path. `earlier` were made with the same config."""
        embeds = EmbedCheck(self._resolver, self._config.limits)
        derived, fresh = {}, []
        for start in range(0, len(notes), _NOTES_AT_ONCE):
            outlines = [self._outlines[note.path] for note in notes[start : start + _NOTES_AT_ONCE]]
            sound, problems = embeds.check(outlines)
            self.diagnostics += problems
            known = self._known([outline for outline in outlines if outline.note.path in sound], earlier)
            for outline in outlines:
                path = outline.note.path
                if path not in sound:
                    self.diagnostics += relations(outline, self._resolver, self._severity).diagnostics
                elif path in known:
                    derived[path] = self._reused(known[path])
                elif derivation := self._composed(outline):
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
            stored = self._cache.load(missing, self._resolver, self._locator)
            known |= {path: found for path, found in stored.items() if self._results_hold(found)}
        return known

    def _reused(self, found: Derivation) -> Derivation:
        outline, audience = found.outline, self._selection.audience
        self.diagnostics += found.diagnostics
        public = outline.note.path in self._public
        if (found.audience, found.locator, found.composed.document.public) == (audience, self._locator, public):
            return found
        self._resolver.answers.clear()
        composed = addressed(found.composed, outline, self._resolver, self._typing, public=public)
        answers = self._resolver.answers_after(found.answers)
        return found._replace(audience=audience, locator=self._locator, answers=answers, composed=composed)

    def _holds(self, derivation: Derivation, outline: Outline) -> bool:
        properties = outline.note.properties
        # Each audience has its own rule for a succession that leads nowhere.
        if derivation.audience != self._selection.audience and (properties.supersedes or properties.superseded_by):
            return False
        return derivation.outline is outline and self._resolver.confirms(derivation) and self._results_hold(derivation)

    def _results_hold(self, derivation: Derivation) -> bool:
        return all(self._queries.digest(request) == digest for request, digest in derivation.results)

    def _composed(self, outline: Outline) -> Derivation | None:
        resolver, audience = self._resolver, self._selection.audience
        resolver.answers.clear()
        results: dict[Request, bytes] = {}

        def answer(request: Request) -> Outcome:
            if request not in results:
                results[request] = self._queries.digest(request)
            return self._queries.answer(request)

        found = relations(outline, resolver, self._severity)
        self.diagnostics += found.diagnostics
        try:
            composed = compose(outline, found, resolver, answer, self._config)
        except Refused as refusal:
            self.diagnostics += refusal.diagnostics
            return None
        self.diagnostics += composed.diagnostics
        composed = addressed(composed, outline, resolver, self._typing, public=outline.note.path in self._public)
        answers, diagnostics = tuple(resolver.answers.values()), found.diagnostics + composed.diagnostics
        return Derivation(outline, audience, self._locator, answers, tuple(results.items()), composed, diagnostics)
