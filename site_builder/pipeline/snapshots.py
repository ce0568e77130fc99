"""From a vault as read to its two snapshots, in memory. It writes nothing but the cache."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from site_builder.areas import has_guests
from site_builder.diagnostics import Diagnostic, in_order
from site_builder.outputs.urls import url_diagnostics
from site_builder.pipeline.attachments import Attachments
from site_builder.pipeline.derivations import Derivation
from site_builder.pipeline.last_build import LastBuild, Parts
from site_builder.pipeline.linking import Linked, Linker
from site_builder.pipeline.look import look_for, look_warnings, site_settings
from site_builder.pipeline.navigation import navigation_for, navigation_warnings, titled_by_labels
from site_builder.pipeline.outlines import outlines_of
from site_builder.progress import Progress, silent
from site_builder.snapshot.look import Look
from site_builder.snapshot.model import Attachment, Document, Snapshot, SnapshotManifest
from site_builder.snapshot.parts import Encoder
from site_builder.source.model import Selection, Vault


@dataclass(frozen=True)
class Made:
    diagnostics: tuple[Diagnostic, ...]
    public: Snapshot
    internal: Snapshot
    """Both are incomplete if a diagnostic is an error."""


def make_snapshots(vault: Vault, cache: Path | None = None, progress: Progress = silent) -> Made:
    memory = vault.files.tree.memory
    last_build = memory.latest(LastBuild)
    last = last_build.recall(vault)
    attachments = Attachments(vault, last.attachments, cache)
    diagnostics, snapshots = [*vault.diagnostics, *look_warnings(vault)], []
    with outlines_of(vault, last.outlines, cache, progress) as outlines:

        def once_parsed(stage: str, done: int, total: int) -> None:
            if not outlines.parser.is_busy:
                progress(stage, done, total)

        parts = Parts(last.settings, vault, last.names_for(vault), outlines.all, attachments=attachments.known)
        edited = frozenset(outlines.changed) if last.differs_only_in_text(vault, outlines.changed) else None
        linker = Linker(vault, parts, last, edited, attachments, cache, once_parsed)
        is_in_place = edited is not None
        for selection in (vault.public, vault.internal):
            linked = linker.link(selection)
            is_in_place = is_in_place and len(linked.derivations) == len(selection.notes)
            before = last.manifests[selection.audience] if is_in_place else None
            manifest = parts.manifests[selection.audience] = _manifest(vault, selection, linked, attachments, before)
            objects = _Objects(manifest, linked, attachments)
            snapshots.append(Snapshot.of(manifest, objects.read, objects.stream, memory.latest(Encoder)))
            diagnostics += linked.diagnostics
    attachments.save()
    # Queries read every note at each build.
    if cache and not any(parts.results.values()):
        parts.outlines = outlines.unloaded()
    parts.place_problems = (
        last.place_problems if is_in_place else [*navigation_warnings(vault), *url_diagnostics(snapshots[0].manifest)]
    )
    last_build.keep(parts)
    return Made(memory.latest(in_order, (*diagnostics, *attachments.diagnostics, *parts.place_problems)), *snapshots)


def _manifest(
    vault: Vault, selection: Selection, linked: Linked, files: Attachments, before: SnapshotManifest | None
) -> SnapshotManifest:
    """`before` has the same documents at the same addresses."""
    documents = tuple([each.composed.document for each in linked.derivations.values()])
    if areas := vault.areas.all if selection.audience == "internal" else ():
        names = {path: tuple(area.name for area in found) for path, found in vault.note_areas.items()}
        documents = tuple(replace(each, areas=names.get(each.path, UNSET)) for each in documents)
    look = look_for(vault, selection)
    navigation = before.navigation if before else navigation_for(vault, selection, documents)
    if navigation and vault.config.markdown.mkdocs:
        documents = titled_by_labels(documents, navigation, selection.notes)
    if before and (areas or vault.config.markdown.mkdocs):
        # Whoever compares two snapshots then finds most of their documents identical.
        documents = tuple([old if old == new else new for old, new in zip(before.documents, documents, strict=True)])
    used = look.files.union([path for document in documents for path in document.attachments])
    attachments = tuple(filter(None, (files.take(path, selection.audience) for path in sorted(used))))
    version = vault.version(selection, used | linked.bases)
    return SnapshotManifest(
        audience=selection.audience,
        revision=version.revision,
        working_draft=version.working_draft,
        site=site_settings(vault.config),
        documents=documents,
        attachments=attachments,
        exclude=selection.exclude if selection.audience == "internal" else (),
        redirects={old: new for old, new in selection.redirects.items() if new in linked.derivations} or UNSET,
        look=UNSET if look == Look() else look,
        navigation=UNSET if navigation is None else navigation,
        areas=areas or UNSET,
        stripped=(areas and _for_guests(vault, documents, attachments, files)) or UNSET,
    )


def _for_guests(
    vault: Vault, documents: Iterable[Document], whole: Iterable[Attachment], files: Attachments
) -> tuple[Attachment, ...]:
    """The attachments of their notes that the site would have in another form."""
    theirs = (each for each in documents if each.attachments and has_guests(vault.note_areas.get(each.path, ())))
    used = {path for document in theirs for path in document.attachments}
    pairs = ((each, files.take(each.path, "public")) for each in whole if each.path in used)
    return tuple(public for original, public in pairs if public and public != original)


class _Objects:
    def __init__(self, manifest: SnapshotManifest, linked: Linked, files: Attachments) -> None:
        self._manifest, self._derivations, self._files = manifest, linked.derivations, files
        self._recent = _objects_of(linked.reached)
        """A publish stores no others."""

    def read(self, digest: str) -> bytes:
        return b"".join(self.stream(digest))

    def stream(self, digest: str) -> Iterable[bytes]:
        texts = self._recent if digest in self._recent else self._texts
        return [texts[digest]] if digest in texts else self._files.read(self._attachments[digest])

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        return _objects_of(self._derivations.values())

    @cached_property
    def _attachments(self) -> dict[str, Attachment]:
        return {each.sha256: each for each in (*self._manifest.attachments, *(self._manifest.stripped or ()))}


def _objects_of(derivations: Iterable[Derivation]) -> dict[str, bytes]:
    return {digest: data for each in derivations for digest, data in each.composed.objects.items()}
