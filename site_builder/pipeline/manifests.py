"""Makes both audiences' manifests from their composed notes: whole, or by patching the last ones."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from site_builder.areas import has_guests
from site_builder.diagnostics import Diagnostic, has_errors
from site_builder.media import kind
from site_builder.outputs.urls import url_diagnostics
from site_builder.pipeline.attachments import Attachments
from site_builder.pipeline.linked import Linked
from site_builder.pipeline.look import look_for, look_warnings, site_settings
from site_builder.pipeline.navigation import navigation_for, navigation_warnings, titled_by_labels
from site_builder.snapshot.look import Look
from site_builder.snapshot.model import Attachment, Document, SnapshotManifest
from site_builder.source.model import Audience, Selection, Vault


class _Assembled(NamedTuple):
    manifest: SnapshotManifest
    positions: Mapping[str, int]
    """Of each document, by vault path."""
    inputs: frozenset[str]
    """The vault paths of the attachments and the Bases that it is made from."""


class Manifests(NamedTuple):
    vault: Vault
    linked: Mapping[Audience, Linked]
    assembled: Mapping[Audience, _Assembled]
    diagnostics: tuple[Diagnostic, ...]
    """Of attachments, the look, the navigation and addresses."""

    @classmethod
    def of(cls, vault: Vault, linked: Mapping[Audience, Linked], files: Attachments) -> "Manifests":
        assembled = {
            selection.audience: _whole(vault, selection, linked[selection.audience], files)
            for selection in (vault.public, vault.internal)
        }
        places = url_diagnostics(assembled["public"].manifest)
        diagnostics = (*files.diagnostics, *look_warnings(vault), *navigation_warnings(vault), *places)
        return cls(vault, linked, assembled, diagnostics)

    def patched(self, vault: Vault, linked: Mapping[Audience, Linked]) -> "Manifests | None":
        """For the same notes at the same addresses. None if more than their own documents may differ."""
        edited = vault.files.tree.edits_since(self.vault.files.tree)
        # An attachment that could not be read may be there now, as after `git lfs pull`.
        if edited is None or has_errors(self.diagnostics) or any(kind(path) != "note" for path in edited):
            return None
        if not all(_use_the_same(self.linked[audience], now) for audience, now in linked.items()):
            return None
        assembled = {
            each.audience: _patched(self.assembled[each.audience], vault, each, linked[each.audience])
            for each in (vault.public, vault.internal)
        }
        return Manifests(vault, linked, assembled, self.diagnostics)


def _use_the_same(before: Linked, now: Linked) -> bool:
    return (len(before.derivations), before.bases) == (len(now.derivations), now.bases) and all(
        each.composed.document.attachments == before.derivations[path].composed.document.attachments
        for path, each in now.reached.items()
    )


def _whole(vault: Vault, selection: Selection, linked: Linked, files: Attachments) -> _Assembled:
    areas = vault.areas.all if selection.audience == "internal" else ()
    documents = _with_areas(vault, selection, (each.composed.document for each in linked.derivations.values()))
    look = look_for(vault, selection)
    navigation = navigation_for(vault, selection, documents)
    if navigation and vault.config.markdown.mkdocs:
        documents = titled_by_labels(documents, navigation, selection.notes)
    used = look.files.union(path for document in documents for path in document.attachments)
    attachments = tuple(filter(None, (files.take(path, selection.audience) for path in sorted(used))))
    stripped = _for_guests(vault, documents, attachments, files) if areas else ()
    version = vault.version(selection, inputs := used | linked.bases)
    manifest = SnapshotManifest(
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
        stripped=stripped or UNSET,
    )
    return _Assembled(manifest, {path: place for place, path in enumerate(linked.derivations)}, inputs)


def _patched(before: _Assembled, vault: Vault, selection: Selection, linked: Linked) -> _Assembled:
    manifest, documents = before.manifest, list(before.manifest.documents)
    reached = _with_areas(vault, selection, (each.composed.document for each in linked.reached.values()))
    if manifest.navigation and vault.config.markdown.mkdocs:
        reached = titled_by_labels(reached, manifest.navigation, selection.notes)
    for document in reached:
        # An equal one stays, since whoever compares two snapshots looks at identity first.
        if documents[place := before.positions[document.path]] != document:
            documents[place] = document
    version = vault.version(selection, before.inputs)
    changes = {"revision": version.revision, "working_draft": version.working_draft, "documents": tuple(documents)}
    return before._replace(manifest=replace(manifest, **changes))


def _with_areas(vault: Vault, selection: Selection, documents: Iterable[Document]) -> tuple[Document, ...]:
    areas = vault.note_areas if selection.audience == "internal" else {}
    return tuple(
        replace(each, areas=tuple(area.name for area in areas[each.path])) if each.path in areas else each
        for each in documents
    )


def _for_guests(
    vault: Vault, documents: Iterable[Document], whole: Iterable[Attachment], files: Attachments
) -> tuple[Attachment, ...]:
    """The attachments of their notes that the site would have in another form."""
    theirs = (each for each in documents if each.attachments and has_guests(vault.note_areas.get(each.path, ())))
    used = {path for document in theirs for path in document.attachments}
    pairs = ((each, files.take(each.path, "public")) for each in whole if each.path in used)
    return tuple(public for original, public in pairs if public and public != original)
