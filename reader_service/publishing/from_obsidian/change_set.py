"""Works out which of the working copy's edits a publish would commit, and with what result. Changes nothing."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial

from reader_service.changes import manifest_text
from reader_service.changes.places import real_path
from reader_service.publishing.exposure import newly_public
from reader_service.publishing.redaction import selected_files
from reader_service.publishing.stored_paths import stored_paths
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import Edits
from reader_service.working_copy.contents import blobs_of, committed
from reader_service.working_copy.unpublished import Edit, changed_names, edits_of
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.media import extension, kind
from site_builder.pipeline.snapshots import Made, make_snapshots
from site_builder.snapshot.records import Pointer
from site_builder.source.config import CONFIG_FILE
from site_builder.source.encoding import decode
from site_builder.source.manifest import MANIFEST_FILES, parse_manifest
from site_builder.source.model import Note, Vault
from site_builder.source.names import fold, is_hidden, is_within
from site_builder.workspace import Workspace

_MARKER = re.compile(r"^(?:<{7}|>{7}) \S.*", re.MULTILINE)
_UNLISTED = (
    "This note or its folder was renamed in letter case alone, and no manifest lists the new name, "
    "so readers would lose it. Correct the manifest, or rename it back."
)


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
    selected: frozenset[str]
    """The notes and attachments that readers would have afterwards."""
    newly_public: list[str]
    diagnostics: tuple[Diagnostic, ...]
    is_empty: bool
    """There is nothing to commit, and readers have HEAD's snapshots already."""


def find_change_set(
    workspace: Workspace, copy: WorkingCopy, chosen: Collection[str] | None, *, web: bool = False
) -> ChangeSet:
    """`chosen` are files or folders; None chooses all. The caller holds the workspace lock.

    For the web, the public manifest stays as it is, and only chosen files that a manifest lists go out.
    """
    head, read = copy.head(), partial(copy.read_vault, config=workspace.config)
    before = read(head)
    notes = _notes_by_file(before)
    names = {copy.workspace_path(name): name for name in changed_names(copy)}
    respelled = _respelled(copy, head, names)
    manifests = {real_path(before, name) for name in MANIFEST_FILES.values()}
    barred = {CONFIG_FILE, real_path(before, MANIFEST_FILES["public"])} if web else {CONFIG_FILE}

    def is_named(path: str) -> bool:
        return chosen is None or path in chosen or (not web and any(is_within(path, name) for name in chosen))

    pairs = {path for pair in respelled.items() if any(map(is_named, pair)) for path in pair}

    def is_chosen(path: str) -> bool:
        return path in pairs or is_named(path)

    def is_candidate(path: str) -> bool:
        file = copy.repository.root / names[path]
        is_aside = is_hidden(path.replace("../", "")) and path not in notes
        if path in barred or is_aside or file.is_symlink() or names[path].endswith("/"):
            return False
        is_attachment = _vault_path(before, path) is not None and extension(path) in before.config.attachments.types
        return is_chosen(path) or (is_attachment and not web and file.exists())

    found = {edit.path: edit for edit in edits_of(copy, head, [names[path] for path in names if is_candidate(path)])}
    tried = {path: edit.data for path, edit in found.items()}
    lines = _manifest_lines(copy, head, before, found, respelled, named=() if web else chosen or ())
    vault = read(head, overlay=tried | lines) if tried else before
    made = make_snapshots(vault, workspace.cache_folder())

    texts = {*notes, *_notes_by_file(vault)}
    if not web:  # A note that cannot be read may hold a veto.
        texts.update(map(vault.workspace_path, before.unreadable | vault.unreadable))
    going = {path for path in tried if is_chosen(path) and (path in texts or path in manifests)}
    going |= {path for path in _attachments(workspace, vault, made, going, is_chosen) if path in tried}
    going |= {old for old, new in respelled.items() if new in going and old in tried}
    unlisted = [old for old, new in respelled.items() if old in going and old in notes and not _is_listed(vault, new)]
    edits = {path: tried[path] for path in sorted(going)} | lines
    if going != tried.keys():
        vault = read(head, overlay=edits)
        made = make_snapshots(vault, workspace.cache_folder())

    changes = [found[path] for path in sorted(going)]
    published = workspace.publications().current()
    is_served = published is not None and published.serves(Pointer(made.public.id, made.internal.id))
    return ChangeSet(
        head=head,
        changes=changes,
        edits=edits,
        left=sorted(names.keys() - going),
        notes=notes,
        selected=selected_files(vault, made).union(_notes_by_file(vault)),
        newly_public=newly_public(workspace, vault, made.public),
        diagnostics=(
            *made.diagnostics,
            *filter(None, map(_new_marker, changes)),
            *(error("renamed_unlisted", _UNLISTED, path) for path in unlisted),
        ),
        is_empty=is_served and not edits,
    )


def _respelled(copy: WorkingCopy, head: str, names: Mapping[str, str]) -> dict[str, str]:
    """The new path of each file that was renamed in letter case alone. The two halves are published together."""
    tracked = blobs_of(copy.repository, head)
    added = {fold(path): path for path, name in names.items() if name not in tracked}
    twins = [name for path, name in names.items() if name in tracked and fold(path) in added]
    return {edit.path: added[fold(edit.path)] for edit in edits_of(copy, head, twins) if edit.data is None}


def _is_listed(vault: Vault, path: str) -> bool:
    inside = _vault_path(vault, path)
    return inside is None or vault.internal.rules.lists(inside)


def _notes_by_file(vault: Vault) -> dict[str, Note]:
    files = ((file, note) for note in vault.internal.notes for file in (note.file, note.pointed) if file)
    return {real_path(vault, file.path): note for file, note in files}


def _vault_path(vault: Vault, path: str) -> str | None:
    top = vault.workspace_path("")
    inside = path.removeprefix(top)
    return inside if path.startswith(top) and not inside.startswith("../") else None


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


def _manifest_lines(
    copy: WorkingCopy,
    head: str,
    before: Vault,
    found: Mapping[str, Edit],
    respelled: Mapping[str, str],
    named: Collection[str],
) -> dict[str, bytes | None]:
    """The internal manifest, if it needs a line less for a deleted note, or one more for a moved or named one."""
    file = real_path(before, MANIFEST_FILES["internal"])
    original = found[file].data if file in found else committed(copy.repository, head, copy.tree_path(file))
    data = original = original or manifest_text.EMPTY
    try:
        parse_manifest(data, "internal")
    except Refused:  # The build says what is wrong with it.
        return {}
    edits = {path: edit for edit in found.values() if (path := _vault_path(before, edit.path)) and kind(path) == "note"}
    deleted = {path: edit.committed for path, edit in edits.items() if edit.data is None}
    moved = {text: path for path, text in deleted.items() if text and before.internal.reasons.get(path) == path}
    listed = {entry.text for entry in parse_manifest(data, "internal").documents}
    was = {respelled.get(edits[path].path): path for path in deleted if path in listed}
    for path, edit in edits.items():
        if edit.data is None or path in listed or path in before.internal.reasons or before.internal.rules.lists(path):
            continue
        if edit.path in was:
            data = manifest_text.with_entry_renamed(data, "documents", was[edit.path], path)
        elif edit.data in moved:
            data = manifest_text.with_entry_renamed(data, "documents", moved.pop(edit.data), path)
        elif edit.path in named:
            data = manifest_text.with_entry(data, "documents", path)
    for path in deleted:
        data = manifest_text.without_entry(data, "documents", path)
    return {} if data == original else {file: data}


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
