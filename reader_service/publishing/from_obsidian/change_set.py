"""Works out which of the working copy's edits a publish would commit, and with what result. Changes nothing."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial

from reader_service.changes.places import real_path, vault_path
from reader_service.publishing.builds import build
from reader_service.publishing.exposure import Exposure, exposure_of
from reader_service.publishing.from_obsidian.manifest_lines import (
    case_renames,
    manifest_lines,
    unlisted_renames,
)
from reader_service.publishing.from_obsidian.query_files import embedded_bases, property_names, retypes, types_file
from reader_service.publishing.from_obsidian.writable import moves_among, writable
from reader_service.publishing.hidden_links import Written, as_if_missing
from reader_service.publishing.moves import Moves
from reader_service.publishing.permissions import Permissions, permissions_for
from reader_service.publishing.redaction import selected_files
from reader_service.publishing.stored_paths import stored_paths
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import Edits
from reader_service.working_copy.unpublished import Edit, changed_names, edits_of
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.media import extension, is_base, kind
from site_builder.pipeline.snapshots import Made
from site_builder.snapshot.records import Pointer
from site_builder.source.config import CONFIG_FILE
from site_builder.source.encoding import decode
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.model import Note, Vault
from site_builder.source.names import is_hidden, is_within
from site_builder.workspace import Workspace

_MARKER = re.compile(r"^(?:<{7}|>{7}) \S.*", re.MULTILINE)


@dataclass(frozen=True)
class ChangeSet:
    """Paths are workspace paths."""

    head: str
    changes: list[Edit]
    edits: Edits
    """What is committed: the changes, and the internal manifest with the lines that they need."""
    left: list[str]
    """The changed files that are not committed."""
    notes: Mapping[str, Note]
    """At `head`, by each file that they are read from."""
    snippets: frozenset[str]
    """At `head`."""
    selected: frozenset[str]
    """The notes, attachments and edited bases that readers would have afterwards."""
    types_file: str
    property_names: frozenset[str]
    """Of the notes that readers would have afterwards, if the types file is among the changes."""
    permissions: Permissions
    moves: Moves
    """Between vault paths."""
    exposure: Exposure
    diagnostics: tuple[Diagnostic, ...]
    is_empty: bool
    """There is nothing to commit, and readers have HEAD's snapshots already."""


def find_change_set(
    workspace: Workspace, copy: WorkingCopy, chosen: Collection[str] | None, *, reader: Reader | None = None
) -> ChangeSet:
    """`chosen` are files or folders; None chooses all. The caller holds the workspace lock.

    `reader` is a publisher on the web. For one, the public manifest and the access file stay as they are, and only
    chosen files go out that a manifest lists and that they may write.
    """
    head, read = copy.head(), partial(copy.read_vault, config=workspace.config)
    before, web = read(head), reader is not None
    permissions = permissions_for(workspace, before, reader)
    notes, types = _notes_by_file(before), types_file(before)
    snippets = _snippet_files(before)
    snippet_folders = {posixpath.dirname(path) for path in snippets}
    names = {copy.workspace_path(name): name for name in changed_names(copy)}
    respelled = case_renames(copy, head, names)
    manifests = {real_path(before, name) for name in (*MANIFEST_FILES.values(), ACCESS_FILE)}
    barred = {CONFIG_FILE, *(real_path(before, name) for name in (MANIFEST_FILES["public"], ACCESS_FILE) if web)}

    def is_named(path: str) -> bool:
        return chosen is None or path in chosen or (not web and any(is_within(path, name) for name in chosen))

    pairs = {path for pair in respelled.items() if any(map(is_named, pair)) for path in pair}

    def is_chosen(path: str) -> bool:
        return path in pairs or is_named(path)

    def is_candidate(path: str) -> bool:
        file = copy.repository.root / names[path]
        is_aside = is_hidden(path.replace("../", "")) and path not in notes and path != types
        is_aside = is_aside and posixpath.dirname(path) not in snippet_folders
        if path in barred or is_aside or file.is_symlink() or names[path].endswith("/"):
            return False
        may_be_used = is_base(path) or extension(path) in before.config.attachments.types
        return is_chosen(path) or (may_be_used and vault_path(before, path) is not None and not web and file.exists())

    found = {edit.path: edit for edit in edits_of(copy, head, [names[path] for path in names if is_candidate(path)])}
    moved = moves_among(copy, head, names.values(), found.values()) if before.areas else {}
    found = writable(permissions, found, moved)
    tried = {path: edit.data for path, edit in found.items()}
    lines = manifest_lines(copy, head, before, found, respelled, named=() if web else chosen or ())
    vault = read(head, overlay=tried | lines) if tried else before
    made = build(workspace, vault, reader)

    texts = {*notes, *_notes_by_file(vault), *snippets, *_snippet_files(vault)}
    if not web:  # A note that cannot be read may hold a veto.
        texts.update(map(vault.workspace_path, before.unreadable | vault.unreadable))
    going = {path for path in tried if is_chosen(path) and (path in texts or path in manifests)}
    going |= {path for path in _attachments(workspace, vault, made, going, is_chosen) if path in tried}
    bases, former_bases = embedded_bases(vault, tried), embedded_bases(before, {p for p in tried if tried[p] is None})
    going |= {path for path, users in (former_bases | bases).items() if is_chosen(path) or not going.isdisjoint(users)}
    properties = property_names(vault, permissions.reads) if types in found else frozenset()
    if types in found and retypes(found[types], properties):
        going.add(types)
    going |= {old for old, new in respelled.items() if new in going and old in tried}
    unlisted = unlisted_renames(vault, {old: new for old, new in respelled.items() if old in going and old in notes})
    edits = {path: tried[path] for path in sorted(going)} | lines
    if going != tried.keys():
        vault = read(head, overlay=edits)
        made = build(workspace, vault, reader)

    changes = [found[path] for path in sorted(going)]
    notes_written = (edit for edit in changes if kind(edit.path) == "note")
    written = {edit.path: Written(edit.data, moved.get(edit.path, edit.path)) for edit in notes_written if edit.data}
    inside = ((vault_path(vault, new), vault_path(vault, old)) for new, old in moved.items())
    moves = {new: old for new, old in inside if new and old}
    selected = selected_files(vault, made, reader).union(_notes_by_file(vault), _snippet_files(vault), bases)
    diagnostics = as_if_missing(permissions, vault, made, written, going)
    published = workspace.publications().current()
    is_served = published is not None and published.serves(Pointer(made.public.id, made.internal.id))
    return ChangeSet(
        head=head,
        changes=changes,
        edits=edits,
        left=sorted(names.keys() - going),
        notes=notes,
        snippets=frozenset(snippets),
        selected=frozenset(filter(permissions.reads, selected)),
        types_file=types,
        property_names=properties,
        permissions=permissions,
        moves=moves,
        exposure=exposure_of(workspace, vault, made, moves, reader),
        diagnostics=(*diagnostics, *filter(None, map(_new_marker, changes)), *unlisted),
        is_empty=is_served and not edits,
    )


def _notes_by_file(vault: Vault) -> dict[str, Note]:
    files = ((file, note) for note in vault.internal.notes for file in (note.file, note.pointed) if file)
    return {real_path(vault, file.path): note for file, note in files}


def _snippet_files(vault: Vault) -> set[str]:
    return {real_path(vault, path) for path in vault.internal.snippet_paths()}


def _attachments(
    workspace: Workspace, vault: Vault, made: Made, going: set[str], is_chosen: Callable[[str], bool]
) -> set[str]:
    """The attachments of the documents that go out, and the chosen ones that any document uses or used."""
    snapshots = [made.internal, made.public]
    brought = {
        vault.workspace_path(path)
        for snapshot in snapshots
        for document in snapshot.manifest.documents
        if not going.isdisjoint((document.source_path, vault.workspace_path(document.path)))
        for path in document.attachments
    }
    used = {path for snapshot in snapshots for path in snapshot.attachments}
    if published := workspace.publications().current():
        before = stored_paths(workspace, published.newest.internal).attachments
        used |= {attachment.path for attachment in before} - {*vault.paths}
    return {real_path(vault, path) for path in brought | set(filter(is_chosen, map(vault.workspace_path, used)))}


def _new_marker(edit: Edit) -> Diagnostic | None:
    try:
        old, new = (decode(data or b"").text for data in (edit.committed, edit.data))
    except Refused:  # It is not text.
        return None
    known = _MARKER.findall(old)
    if marker := next((match for match in _MARKER.finditer(new) if match[0] not in known), None):
        message = "This is a conflict marker. Keep the text that you want, and remove the marker lines."
        return error("conflict_marker", message, edit.path, new.count("\n", 0, marker.start()) + 1)
    return None
