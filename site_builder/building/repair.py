"""Makes the lost parts of stored snapshots again from git. It writes nothing but the store.

Only bytes that match a lost hash are written, so a build by another release or config can help and cannot harm.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from site_builder.chunks import checked
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import Progress
from site_builder.snapshot.damage import Damage, Losses
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.names import short
from site_builder.snapshot.publications import Publication
from site_builder.snapshot.store import Store, object_key
from site_builder.source.model import Vault
from site_builder.source.repository import find_root
from site_builder.source.vault import read_vault
from site_builder.workspace import WORKING_COPY_FOLDER, Workspace

_MOST_NAMED = 10


@dataclass(frozen=True)
class Repaired:
    repaired: list[str]
    damaged: list[str]
    """The snapshots that are still not whole."""
    diagnostics: list[Diagnostic]


def repair_store(workspace: Workspace, progress: Progress) -> Repaired:
    """The caller holds the workspace lock."""
    store, log = workspace.store(), workspace.publications().readable_log()
    ids = {*store.ids(), *(snapshot_id for entry in log for snapshot_id in (entry.public, entry.internal))}
    for name in store.pointers():
        with suppress(Refused):
            ids.update((pointer.public, pointer.internal) if (pointer := store.pointer(name)) else ())
    damage = Damage(store, sorted(ids))
    damage.check(store.objects(), progress)
    for digest in damage.strays():
        store.remove_object(digest)
    before = damage.losses()
    for done, snapshot_id in enumerate(before):
        progress("Repairing", done, len(before))
        _repair(workspace, snapshot_id, log)
    after = _losses(store, *before)
    diagnostics = [_beyond_repair(snapshot_id, sorted(set(lost.values()))) for snapshot_id, lost in after.items()]
    return Repaired([found for found in before if found not in after], list(after), diagnostics)


def _repair(workspace: Workspace, snapshot_id: str, log: list[Publication]) -> None:
    store = workspace.store()
    vaults = _vaults(workspace, _revisions(store, snapshot_id, log))
    while _losses(store, snapshot_id) and (vault := next(vaults, None)):
        with suppress(Refused):  # An attachment of this commit cannot be read. Another commit may have it.
            made = make_snapshots(vault)
            if same := next((built for built in (made.public, made.internal) if built.id == snapshot_id), None):
                Store(workspace.blobs()).add(same)  # Without the ledger, since rot leaves an ETag as it was.
            else:
                _take_matches(workspace, snapshot_id, vault, (made.public, made.internal))


def _losses(store: Store, *ids: str) -> Losses:
    damage = Damage(store, ids)
    damage.check()
    return damage.losses()


def _revisions(store: Store, snapshot_id: str, log: list[Publication]) -> list[str | None]:
    """None is the working tree, which may still hold what a working draft was made of."""
    commits = [entry.commit for entry in log if snapshot_id in (entry.public, entry.internal)][:1]
    with suppress(Refused):
        commits += filter(None, [store.record(snapshot_id).revision])
    return [*dict.fromkeys(commits), None]


def _vaults(workspace: Workspace, revisions: list[str | None]) -> Iterator[Vault]:
    """A commit made on the web may be in the working copy alone. Which config it was built with is not recorded."""
    folders: list[Path] = [workspace.root]
    clone = workspace.state / WORKING_COPY_FOLDER
    if (top := find_root(workspace.root)) and (clone / ".git").is_dir():
        folders.insert(0, clone / workspace.root.relative_to(top))
    for revision in revisions:
        tried = []
        for folder in folders if revision else [workspace.root]:
            for config in (workspace.config, None):
                try:
                    vault = read_vault(folder, revision, config, memory=workspace.memory)
                except Refused:
                    continue
                if vault.config not in tried:
                    tried.append(vault.config)
                    yield vault


def _take_matches(workspace: Workspace, snapshot_id: str, vault: Vault, built: tuple[Snapshot, ...]) -> None:
    store, blobs = workspace.store(), workspace.blobs()
    if Damage(store, [snapshot_id]).unopened:
        parts = {part.digest: part.data for snapshot in built for part in snapshot.parts}
        blobs.put((object_key(digest), parts[digest]) for digest in store.record(snapshot_id).parts if digest in parts)
    manifest, lost = store.open(snapshot_id).manifest, _losses(store, snapshot_id).get(snapshot_id, {})
    makers = {digest: snapshot for snapshot in built for digest in snapshot.manifest.objects()}
    # The authors' own files are read by path, since this release may not select what an earlier one did.
    files = {document.source_sha256: document.source_path for document in manifest.documents}
    files |= {attachment.sha256: vault.workspace_path(attachment.path) for attachment in manifest.attachments}
    for digest in lost:
        with suppress(Refused):
            chunks = makers[digest].chunks(digest) if digest in makers else _stream(vault, files.get(digest))
            blobs.put([(object_key(digest), checked(chunks, digest, Refused))])


def _stream(vault: Vault, workspace_path: str | None) -> Iterable[bytes]:
    tree = vault.files.tree
    located = tree.locate(workspace_path) if workspace_path else None
    real = tree.follow(located).real if located else None
    return tree.stream(real) if real and tree.is_file(real) else ()


def _beyond_repair(snapshot_id: str, paths: list[str]) -> Diagnostic:
    others = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
    what = ", ".join(f'"{path}"' for path in paths[:_MOST_NAMED]) + others or "its manifest"
    message = (
        f"Snapshot {short(snapshot_id)} still lacks {what}: git does not have its files, or it was made by another "
        "release or config. Copy the files that `pressmark snapshot verify` names from `store/` in a backup, "
        "or remove the snapshot with `pressmark snapshot prune`."
    )
    return error("beyond_repair", message)
