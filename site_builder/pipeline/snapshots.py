"""From a vault as read to its two snapshots, in memory. It writes nothing but the cache."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from site_builder.diagnostics import Diagnostic, in_order
from site_builder.pipeline.attachments import Attachments
from site_builder.pipeline.derivations import Derivation
from site_builder.pipeline.last_build import LastBuild, Parts
from site_builder.pipeline.linked import Linked
from site_builder.pipeline.linking import Linker
from site_builder.pipeline.manifests import Manifests
from site_builder.pipeline.outlines import outlines_of
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Attachment, Snapshot, SnapshotManifest
from site_builder.snapshot.parts import Encoder
from site_builder.source.model import Audience, Vault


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
    attachments, edited = Attachments(vault, last.attachments, cache), last.edited_in(vault)
    with outlines_of(vault, last.outlines, cache, progress, None if edited is None else edited.values()) as outlines:

        def once_parsed(stage: str, done: int, total: int) -> None:
            if not outlines.parser.is_busy:
                progress(stage, done, total)

        parts = Parts(last.settings, vault, last.names_for(vault), outlines.all, attachments=last.attachments)
        linker = Linker(vault, parts, last, edited, attachments, cache, once_parsed)
        linker.link(vault.public)
        linker.link(vault.internal)
    # Queries read every note at each build.
    for outline in outlines.new if cache and not any(parts.results.values()) else ():
        outline.unload()

    manifests = last.manifests.patched(vault, parts.linked) if last.manifests and edited is not None else None
    if manifests is None:
        manifests, parts.attachments = Manifests.of(vault, parts.linked, attachments), attachments.known
        attachments.save()
    parts.manifests = manifests
    last_build.keep(parts)

    encoder = memory.latest(Encoder)

    def snapshot(audience: Audience) -> Snapshot:
        manifest = manifests.assembled[audience].manifest
        objects = _Objects(manifest, parts.linked[audience], attachments)
        return Snapshot.of(manifest, objects.read, objects.stream, encoder)

    found = (vault.diagnostics, manifests.diagnostics, *(each.diagnostics for each in parts.linked.values()))
    # To hash a large manifest takes a while, and leaves the interpreter free.
    with ThreadPoolExecutor(1) as thread:
        public, internal = thread.submit(snapshot, "public"), snapshot("internal")
    return Made(memory.latest(_merged, found), public.result(), internal)


def _merged(found: Iterable[Iterable[Diagnostic]]) -> tuple[Diagnostic, ...]:
    return in_order(chain.from_iterable(found))


class _Objects:
    def __init__(self, manifest: SnapshotManifest, linked: Linked, files: Attachments) -> None:
        self._manifest, self._derivations, self._files = manifest, linked.derivations, files
        self._recent = _objects_of(linked.reached.values())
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
