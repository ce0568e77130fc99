"""Composes an audience's documents, each with a record of where its references led.

A document follows from its outline, the config and those destinations, which hold the outlines of the notes that it
embeds. While they stay the same it is not composed again, for this audience or the other.
"""

from collections.abc import Mapping
from pathlib import Path

from site_builder.diagnostics import Diagnostic, Refused, Severity
from site_builder.links.embeds import EmbedCheck
from site_builder.links.locator import Locator
from site_builder.links.outline import Outline, Text
from site_builder.links.resolver import Destination, Resolver, ToDocument
from site_builder.links.validation import relations
from site_builder.markdown.model import Reference
from site_builder.pipeline.derivations import Answer, Derivation, DerivationCache
from site_builder.pipeline.documents import addressed, compose
from site_builder.progress import Progress
from site_builder.source.model import Selection, Vault

_NOTES_AT_ONCE = 100
"""These are linked while later ones are still being parsed."""


class _RecordingResolver(Resolver):
    def __init__(self, vault: Vault, selection: Selection, locator: Locator, outlines: Mapping[str, Outline]) -> None:
        super().__init__(vault, selection, locator, outlines)
        self.answers: dict[tuple[Text, str, str, str], Answer] = {}

    def resolve(self, text: Text, reference: Reference) -> Destination:
        key = (text, reference.syntax, reference.target, reference.fragment)
        if key not in self.answers:
            self.answers[key] = (text, reference, super().resolve(text, reference))
        return self.answers[key][2]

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
        selected = note.path in self._selection.reasons
        return selected and note.pointed is None and self._outlines[note.path] is destination.outline


class Composer:
    def __init__(
        self, vault: Vault, selection: Selection, locator: Locator, outlines: Mapping[str, Outline], cache: Path | None
    ) -> None:
        self._cache = DerivationCache(cache, vault, selection.audience, outlines) if cache else None
        self._config, self._selection, self._outlines = vault.config, selection, outlines
        self._public, self._locator = vault.public.reasons, locator
        self._resolver = _RecordingResolver(vault, selection, locator, outlines)
        self._severity: Severity = "error" if vault.config.links.broken == "error" else "warning"
        self.diagnostics: list[Diagnostic] = []

    def derive(self, earlier: list[Mapping[str, Derivation]], progress: Progress) -> dict[str, Derivation]:
        """By vault path, in navigation order. `earlier` were made with the same config."""
        notes, embeds = self._selection.notes, EmbedCheck(self._resolver, self._config.limits)
        derived, fresh = {}, []
        for start in range(0, len(notes), _NOTES_AT_ONCE):
            outlines = [self._outlines[note.path] for note in notes[start : start + _NOTES_AT_ONCE]]
            sound, problems = embeds.check(outlines)
            self.diagnostics += problems
            known = self._known([outline for outline in outlines if outline.note.path in sound], earlier)
            for done, outline in enumerate(outlines, start + 1):
                path = outline.note.path
                if path not in sound:
                    self.diagnostics += relations(outline, self._resolver, self._severity).diagnostics
                elif path in known:
                    derived[path] = self._reused(known[path])
                elif derivation := self._composed(outline):
                    derived[path] = derivation
                    fresh.append(derivation)
                progress(f"Linking {self._selection.audience} notes", done, len(notes))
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
            known |= self._cache.load(missing, self._resolver, self._locator)
        return known

    def _reused(self, found: Derivation) -> Derivation:
        outline, audience = found.outline, self._selection.audience
        self.diagnostics += found.diagnostics
        public = outline.note.path in self._public
        if (found.audience, found.locator, found.composed.document.public) == (audience, self._locator, public):
            return found
        composed = addressed(found.composed, outline, self._config, audience, public=public)
        return found._replace(audience=audience, locator=self._locator, composed=composed)

    def _holds(self, derivation: Derivation, outline: Outline) -> bool:
        properties = outline.note.properties
        # Each audience has its own rule for a succession that leads nowhere.
        if derivation.audience != self._selection.audience and (properties.supersedes or properties.superseded_by):
            return False
        return derivation.outline is outline and self._resolver.confirms(derivation)

    def _composed(self, outline: Outline) -> Derivation | None:
        resolver, audience = self._resolver, self._selection.audience
        resolver.answers.clear()
        found = relations(outline, resolver, self._severity)
        self.diagnostics += found.diagnostics
        try:
            composed = compose(
                outline, found, resolver, self._config, audience, public=outline.note.path in self._public
            )
        except Refused as refusal:
            self.diagnostics += refusal.diagnostics
            return None
        answers = tuple(resolver.answers.values())
        return Derivation(outline, audience, self._locator, answers, composed, found.diagnostics)
