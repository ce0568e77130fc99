"""From a vault as read to its two snapshots, in memory. It writes nothing but the cache."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from site_builder import media
from site_builder.diagnostics import Diagnostic, Refused, Severity, error, in_order
from site_builder.links.embeds import EmbedCheck
from site_builder.links.names import Names
from site_builder.links.outline import Outline
from site_builder.links.resolver import Resolver
from site_builder.links.validation import relations
from site_builder.markdown.model import Options
from site_builder.outputs.urls import url_diagnostics
from site_builder.pipeline.documents import compose
from site_builder.pipeline.parsing import parse_all, parse_problems
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Attachment, Document, Manifest, SiteSettings, Snapshot, sha256
from site_builder.source.model import Selection, Vault


@dataclass(frozen=True)
class Made:
    diagnostics: tuple[Diagnostic, ...]
    public: Snapshot
    internal: Snapshot
    """Both are incomplete if a diagnostic is an error."""


def make_snapshots(vault: Vault, cache: Path | None = None, progress: Progress = silent) -> Made:
    notes = {note.path: note for selection in (vault.public, vault.internal) for note in selection.notes}
    files = {file.path: file for note in notes.values() for file in (note.file, note.pointed) if file}
    options = Options(vault.strict_line_breaks, vault.config.limits.nesting)
    parsed = dict(zip(files, parse_all([file.body for file in files.values()], options, cache, progress), strict=True))
    diagnostics = list(vault.diagnostics)
    for path, file in files.items():
        diagnostics += parse_problems(file, parsed[path])

    maker = _Maker(vault, {path: Outline(note, parsed) for path, note in notes.items()}, progress)
    public, internal = maker.snapshot(vault.public), maker.snapshot(vault.internal)
    return Made(in_order([*diagnostics, *maker.diagnostics, *url_diagnostics(public.manifest)]), public, internal)


class _Maker:
    def __init__(self, vault: Vault, outlines: Mapping[str, Outline], progress: Progress) -> None:
        self._vault, self._outlines, self._progress = vault, outlines, progress
        self._names = Names(vault.paths)
        self._attachments: dict[str, Attachment | None] = {}
        self.diagnostics: list[Diagnostic] = []

    def snapshot(self, selection: Selection) -> Snapshot:
        vault, site = self._vault, self._vault.config.site
        documents, objects = self._documents(selection)
        used = frozenset(path for document in documents for path in document.attachments)
        attachments = tuple(filter(None, map(self._attachment, sorted(used))))
        version = vault.version(selection, used)
        manifest = Manifest(
            audience=selection.audience,
            revision=version.revision,
            working_draft=version.working_draft,
            site=SiteSettings(site.name, site.description, site.url, site.language),
            documents=documents,
            attachments=attachments,
            exclude=selection.exclude if selection.audience == "internal" else (),
        )
        paths = {attachment.sha256: attachment.path for attachment in attachments}
        return Snapshot.of(manifest, lambda sha: objects[sha] if sha in objects else _reread(vault, paths[sha], sha))

    def _documents(self, selection: Selection) -> tuple[tuple[Document, ...], dict[str, bytes]]:
        config = self._vault.config
        resolver = Resolver(self._vault, selection, self._names, self._outlines)
        sound, problems = EmbedCheck(resolver, config.limits).check(self._outlines[n.path] for n in selection.notes)
        self.diagnostics += problems
        severity: Severity = "error" if config.links.broken == "error" else "warning"
        public = {note.path for note in self._vault.public.notes}
        documents, objects = [], {}
        for done, note in enumerate(selection.notes, 1):
            outline = self._outlines[note.path]
            found = relations(outline, resolver, severity)
            self.diagnostics += found.diagnostics
            if note.path not in sound:
                continue
            try:
                composed = compose(outline, found, resolver, config, selection.audience, public=note.path in public)
            except Refused as refusal:
                self.diagnostics += refusal.diagnostics
            else:
                documents.append(composed.document)
                objects.update(composed.objects)
            self._progress(f"Linking {selection.audience} notes", done, len(selection.notes))
        return tuple(documents), objects

    def _attachment(self, path: str) -> Attachment | None:
        if path not in self._attachments:
            try:
                data = self._vault.read_attachment(path)
                self._attachments[path] = Attachment(path, sha256(data), len(data), media.media_type(path))
            except Refused as refusal:
                self.diagnostics += refusal.diagnostics
                self._attachments[path] = None
        return self._attachments[path]


def _reread(vault: Vault, path: str, sha: str) -> bytes:
    """Attachments are too large to keep in memory, so one may change between being hashed and being written."""
    data = vault.read_attachment(path)
    if sha256(data) != sha:
        raise Refused(error("file_changed", "this changed during the build; build again", vault.workspace_path(path)))
    return data
