"""From a vault as read to its two snapshots, in memory. It writes nothing but the cache."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from site_builder.areas import Area, has_guests
from site_builder.diagnostics import Diagnostic, in_order
from site_builder.links.facts import AudienceFacts
from site_builder.links.locator import Locator
from site_builder.links.names import Names
from site_builder.outputs.urls import url_diagnostics
from site_builder.pipeline.attachments import Attachments
from site_builder.pipeline.composer import Composer
from site_builder.pipeline.derivations import Derivation, DerivationCache
from site_builder.pipeline.documents import Composed
from site_builder.pipeline.last_build import LastBuild, Parts
from site_builder.pipeline.look import look_for, look_warnings, site_settings
from site_builder.pipeline.navigation import navigation_for, navigation_warnings, titled_by_labels
from site_builder.pipeline.outlines import outlines_of
from site_builder.pipeline.parsing import parse_problems
from site_builder.pipeline.queries import Queries, Records
from site_builder.pipeline.recording import RecordingResolver
from site_builder.progress import Progress, silent
from site_builder.snapshot.look import Look
from site_builder.snapshot.model import Attachment, Document, Snapshot, SnapshotManifest
from site_builder.source.circles import Circle
from site_builder.source.model import Note, Selection, Vault


@dataclass(frozen=True)
class Made:
    diagnostics: tuple[Diagnostic, ...]
    public: Snapshot
    internal: Snapshot
    """Both are incomplete if a diagnostic is an error."""


def make_snapshots(vault: Vault, cache: Path | None = None, progress: Progress = silent) -> Made:
    last_build = vault.files.tree.memory.latest(LastBuild)
    last = last_build.recall(vault)
    names = last.names if last.paths == vault.paths else Names(vault.paths)
    with outlines_of(vault, last.outlines, cache, progress) as outlines:

        def once_parsed(stage: str, done: int, total: int) -> None:
            if outlines.are_all_parsed:
                progress(stage, done, total)

        parts = Parts(last.settings, vault.paths, names, outlines)
        maker = _Maker(vault, parts, last, cache, once_parsed)
        public, internal = maker.snapshot(vault.public), maker.snapshot(vault.internal)
        parts.outlines, parts.attachments = outlines.finish(), maker.attachments.known
    diagnostics = [
        *vault.diagnostics,
        *maker.attachments.diagnostics,
        *look_warnings(vault),
        *navigation_warnings(vault),
    ]
    for text in {text.file.path: text for outline in parts.outlines.values() for text in outline.texts}.values():
        diagnostics += parse_problems(text.file, text.parsed)
    last_build.keep(parts)
    return Made(in_order([*diagnostics, *maker.diagnostics, *url_diagnostics(public.manifest)]), public, internal)


class _Maker:
    def __init__(self, vault: Vault, parts: Parts, last: Parts, cache: Path | None, progress: Progress) -> None:
        """Fills in `parts`, from `last` where it can."""
        self._vault, self._parts, self._last, self._cache, self._progress = vault, parts, last, cache, progress
        self.attachments = Attachments(vault, last.attachments)
        self._public_facts: AudienceFacts | None = None
        self.diagnostics: list[Diagnostic] = []

    def snapshot(self, selection: Selection) -> Snapshot:
        vault = self._vault
        composed, bases = self._composed(selection)
        documents = tuple(each.document for each in composed)
        if areas := vault.areas.all if selection.audience == "internal" else ():
            names = {path: tuple(area.name for area in found) for path, found in vault.note_areas.items()}
            documents = tuple(replace(each, areas=names.get(each.path, UNSET)) for each in documents)
        paths = {document.path for document in documents}
        objects = {digest: data for each in composed for digest, data in each.objects.items()}
        look = look_for(vault, selection)
        navigation = navigation_for(vault, selection, documents)
        if navigation and vault.config.markdown.mkdocs:
            documents = titled_by_labels(documents, navigation, selection.notes)
        used = look.files.union(path for document in documents for path in document.attachments)
        attachments = tuple(filter(None, (self.attachments.take(path, selection.audience) for path in sorted(used))))
        stripped = self._for_guests(documents, attachments) if areas else ()
        version = vault.version(selection, used | bases)
        manifest = SnapshotManifest(
            audience=selection.audience,
            revision=version.revision,
            working_draft=version.working_draft,
            site=site_settings(vault.config),
            documents=documents,
            attachments=attachments,
            exclude=selection.exclude if selection.audience == "internal" else (),
            redirects={old: new for old, new in selection.redirects.items() if new in paths} or UNSET,
            look=UNSET if look == Look() else look,
            navigation=UNSET if navigation is None else navigation,
            areas=areas or UNSET,
            stripped=stripped or UNSET,
        )
        files = {attachment.sha256: attachment for attachment in (*attachments, *stripped)}

        def stream(sha: str) -> Iterable[bytes]:
            return [objects[sha]] if sha in objects else self.attachments.read(files[sha])

        return Snapshot.of(manifest, lambda sha: b"".join(stream(sha)), stream)

    def _for_guests(self, documents: Iterable[Document], whole: Iterable[Attachment]) -> tuple[Attachment, ...]:
        """The attachments of their notes that the site would have in another form."""
        theirs = (each for each in documents if has_guests(self._vault.note_areas.get(each.path, ())))
        used = {path for document in theirs for path in document.attachments}
        pairs = ((each, self.attachments.take(each.path, "public")) for each in whole if each.path in used)
        return tuple(public for original, public in pairs if public and public != original)

    def _composed(self, selection: Selection) -> tuple[list[Composed], frozenset[str]]:
        """The documents, and the vault paths of the Bases that they embed."""
        audience, vault, parts, last = selection.audience, self._vault, self._parts, self._last

        def size(path: str) -> int:
            attachment = self.attachments.take(path, audience)
            return attachment.size if attachment else 0

        def count() -> None:
            self._progress(f"Linking {audience} notes", next(done), len(selection.notes))

        done, folder = itertools.count(1), self._cache
        results = [last.results.get(audience, {}), *parts.results.values()]
        records = Records(results, folder and folder / f"results-{audience}.db")
        cache = DerivationCache(folder, vault, audience, parts.outlines) if folder else None
        earlier = [last.derivations.get(audience, {}), *parts.derivations.values()]
        derived: dict[str, Derivation] = {}
        facts = None
        for areas, notes in _by_areas(vault, selection).items():
            circle = Circle(vault, areas)
            fresh = Locator(vault, selection, parts.names, circle)
            locator = next(filter(fresh.agrees_with, [*parts.locators, *last.locators]), fresh)
            resolver = RecordingResolver(vault, selection, locator, parts.outlines, circle)
            facts = AudienceFacts(
                vault, selection, circle, parts.outlines, locator, resolver.resolve_unrecorded, size, self._public_facts
            )
            queries = Queries(vault, facts, records)
            composer = Composer(vault, selection, locator, parts.outlines, resolver, queries, cache)
            derived |= composer.derive(notes, earlier, count)
            self.diagnostics += composer.diagnostics
            parts.locators.append(locator)
            if audience == "public":
                self._public_facts = facts
        records.save()
        parts.derivations[audience], parts.results[audience] = derived, records.recorded
        composed = [derived[note.path].composed for note in selection.notes if note.path in derived]
        return composed, facts.bases if facts else frozenset()


def _by_areas(vault: Vault, selection: Selection) -> dict[tuple[Area, ...], list[Note]]:
    """The public has no areas."""
    areas = vault.note_areas if selection.audience == "internal" else {}
    groups: dict[tuple[Area, ...], list[Note]] = {}
    for note in selection.notes:
        groups.setdefault(areas.get(note.path, ()), []).append(note)
    return groups
