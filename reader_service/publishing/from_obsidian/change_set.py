"""Works out which of the working copy's edits a publish would commit, and with what result. Changes nothing."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from reader_service.changes.places import real_path, vault_path
from reader_service.merging.markers import added_markers, marker_error
from reader_service.publishing.builds import build
from reader_service.publishing.disk_renames import case_renames, find_renames, renamed_by_publishes
from reader_service.publishing.exposure import Exposure, exposure_of
from reader_service.publishing.from_obsidian.change import Change, among, changes_of
from reader_service.publishing.from_obsidian.manifest_lines import manifest_lines, restored, unlisted_renames
from reader_service.publishing.from_obsidian.query_files import embedded_bases, property_names, retypes, types_file
from reader_service.publishing.from_obsidian.writable import moves_among, writable
from reader_service.publishing.hidden_links import Written, as_if_missing
from reader_service.publishing.moves import Moves
from reader_service.publishing.permissions import Permissions, permissions_for
from reader_service.publishing.redaction import selected_files
from reader_service.publishing.stored_paths import stored_paths
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import Edits
from reader_service.working_copy.conflicts import text_of
from reader_service.working_copy.unpublished import Edit, EditReader, changed_names
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic
from site_builder.media import extension, is_base, kind
from site_builder.pipeline.parsing import options_of
from site_builder.pipeline.snapshots import Made
from site_builder.snapshot.records import Pointer
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.model import Note, Vault
from site_builder.source.names import is_hidden, is_within
from site_builder.workspace import Workspace


@dataclass(frozen=True)
class ChangeSet:
    """Paths are workspace paths."""

    head: str
    rows: list[Change]
    """What goes out, as its author would count it."""
    changes: list[Edit]
    """The same, file by file."""
    edits: Edits
    """What is committed: the changes, and the manifests with the lines that they need."""
    left: list[str]
    """The changed files that are not committed."""
    vault: Vault
    made: Made
    """Both with the edits."""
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

    `reader` is a publisher on the web. For one, edits of the public manifest and the access file stay behind, and only
    chosen files go out that a manifest lists and that they may write.
    """
    head, read = copy.head(), partial(copy.read_vault, config=workspace.config)
    before, web = read(head), reader is not None
    permissions = permissions_for(workspace, before, reader)
    notes, types = _notes_by_file(before), types_file(before)
    snippets = _snippet_files(before)
    snippet_folders = {posixpath.dirname(path) for path in snippets}
    names = {copy.workspace_path(name): name for name in changed_names(copy)}
    manifests = {real_path(before, name) for name in (*MANIFEST_FILES.values(), ACCESS_FILE)}
    barred = {CONFIG_FILE, *(real_path(before, name) for name in (MANIFEST_FILES["public"], ACCESS_FILE) if web)}

    def may_go(path: str) -> bool:
        is_aside = is_hidden(path.replace("../", "")) and path not in notes and path != types
        is_aside = is_aside and posixpath.dirname(path) not in snippet_folders
        is_link = (copy.repository.root / names[path]).is_symlink()
        return not (path in barred or is_aside or is_link or names[path].endswith("/"))

    eligible = {path: name for path, name in names.items() if may_go(path)}
    disk = EditReader(copy, head)
    respelled = case_renames(disk, eligible)
    others = {path: eligible[path] for path in eligible.keys() - respelled.keys() - set(respelled.values())}
    renames = find_renames(disk, before, others) | {new: old for old, new in respelled.items()}

    def is_named(path: str) -> bool:
        return chosen is None or path in chosen or (not web and any(is_within(path, name) for name in chosen))

    halves = {path for pair in renames.items() if any(map(is_named, pair)) for path in pair}

    def is_chosen(path: str) -> bool:
        return path in halves or is_named(path)

    def may_be_brought(path: str) -> bool:
        may_be_used = is_base(path) or extension(path) in before.config.attachments.types
        is_there = (copy.repository.root / names[path]).exists()
        return may_be_used and vault_path(before, path) is not None and not web and is_there

    candidates = [name for path, name in eligible.items() if is_chosen(path) or may_be_brought(path)]
    found = {edit.path: edit for edit in disk.edits(candidates)}
    # Areas go by where a text may have come from, which takes less than a rename.
    moved = renames | (moves_among(disk, names.values(), found.values()) if before.areas else {})
    found = writable(permissions, writable(permissions, found, renames), moved)
    arrivals = renamed_by_publishes(copy, head, before, found, names)
    moved_to = {path: edit for path, edit in arrivals.items() if permissions.writes(edit.path)}
    halves.update(edit.path for path, edit in moved_to.items() if is_chosen(path))
    possible = list(changes_of(copy, found, renames, moved_to))
    # The command publishes no merge that its user has not read.
    tried = _written(possible if web else [replace(change, merged=None) for change in possible])
    added = restored(copy, before, possible).union(() if web else chosen or ())
    lines = manifest_lines(copy, head, before, possible, added)
    vault = read(head, overlay=tried | lines.files) if tried else before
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
    going |= {new for new, old in renames.items() if old in going and new in tried and _may_be_used(vault, new)}
    unlisted = unlisted_renames(vault, {old: new for old, new in respelled.items() if old in going and old in notes})
    rows = list(among(copy, possible, going))
    edits = {path: tried[path] for path in sorted(going)}
    if going != tried.keys():
        refused = [change for change in possible if change.path in added and change.path not in going and not web]
        lines = manifest_lines(copy, head, before, [*rows, *refused], added)
        vault = read(head, overlay=edits | lines.files)
        made = build(workspace, vault, reader)
    edits |= lines.files

    changes = sorted((edit for change in rows for edit in change.edits), key=lambda edit: edit.path)
    notes_written = ((path, data) for path, data in edits.items() if kind(path) == "note")
    written = {path: Written(data, moved.get(path, path)) for path, data in notes_written if data}
    inside = ((vault_path(vault, new), vault_path(vault, old)) for new, old in moved.items() if new in going)
    moves = {new: old for new, old in inside if new and old}
    selected = selected_files(vault, made, reader).union(_notes_by_file(vault), _snippet_files(vault), bases)
    diagnostics = as_if_missing(permissions, vault, made, written, going)
    markers = (found for row in rows if not row.is_binary for found in new_markers(vault, row, text_of(row.data)))
    published = workspace.publications().current()
    is_served = published is not None and published.serves(Pointer(made.public.id, made.internal.id))
    return ChangeSet(
        head=head,
        rows=rows,
        changes=changes,
        edits=edits,
        left=sorted(names.keys() - {edit.path for edit in changes}),
        vault=vault,
        made=made,
        notes=notes,
        snippets=frozenset(snippets),
        selected=frozenset(filter(permissions.reads, selected)),
        types_file=types,
        property_names=properties,
        permissions=permissions,
        moves=moves,
        exposure=exposure_of(workspace, vault, made, moves, reader, lines.public_entries),
        diagnostics=(*diagnostics, *markers, *unlisted),
        is_empty=is_served and not edits,
    )


def _written(changes: Iterable[Change]) -> dict[str, bytes | None]:
    return {path: data for change in changes for path, data in change.written().items()}


def _may_be_used(vault: Vault, file: str) -> bool:
    """A renamed attachment or base goes out whole, also without the notes that use its new name."""
    path = vault_path(vault, file)
    return path is not None and (is_base(path) or vault.internal.rules.attachment_refusal(path) is None)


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


def new_markers(vault: Vault, change: Change, text: str | None) -> list[Diagnostic]:
    """About the first conflict marker that this text would add to the change's file."""
    if text is None:
        return []
    lines = added_markers(text_of(change.origin.committed), text, options_of(vault))
    return [marker_error(change.edit.path, line) for line in lines[:1]]
