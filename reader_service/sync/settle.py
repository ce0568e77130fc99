"""Settles one clash, as a publish by the person who decides. With the last one, upstream is merged whole."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Annotated
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from reader_service.changes.manifest_moves import PublicEntry, manifest_edits
from reader_service.changes.places import vault_path
from reader_service.database.connection import Database
from reader_service.drafts.requests import Sha256
from reader_service.errors import ServiceError
from reader_service.identity.model import User
from reader_service.merging.markers import added_markers, marker_error
from reader_service.operations import rows as operations
from reader_service.operations.model import Operation
from reader_service.publishing.from_obsidian.publish import operator
from reader_service.publishing.hidden_links import Written, as_if_missing
from reader_service.publishing.publish import Unsound, publish_commit, require_not_held
from reader_service.publishing.publisher import require_publisher
from reader_service.publishing.recovery import writing
from reader_service.publishing.redaction import validation_failed
from reader_service.publishing.worker import Job
from reader_service.sync.clashes import Clashes, no_such_clash, version_of
from reader_service.sync.manifests import as_before_for, is_valid
from reader_service.sync.partial import as_part, take_part
from reader_service.sync.tree_merge import Clash, Side, TreeMerge, manifest_names, merged_content
from reader_service.sync.trees import File, content, files_of, with_content, with_files
from reader_service.sync.upstream import merge_base
from reader_service.sync.waiting import Waiting, forget_waiting, mark_waiting
from reader_service.working_copy.clone import find_copy, require_copy
from reader_service.working_copy.commits import PRESSMARK, Person, commit_tree
from reader_service.working_copy.journal import Cause
from site_builder.media import PAGE_SUFFIXES
from site_builder.media import kind as kind_of_file
from site_builder.pipeline.parsing import options_of
from site_builder.pipeline.snapshots import Made
from site_builder.source.encoding import encode_like
from site_builder.source.model import Vault
from site_builder.source.names import nfc
from site_builder.workspace import Workspace

SETTLE = "settle"
"""The operation's kind."""
_MESSAGE = "Settle a clash with upstream"
"""It names no file, since the audit trail shows it to every publisher."""

ClashPath = Annotated[str, Meta(min_length=1, max_length=4096, description="From the workspace.")]


class Settlement(Struct, frozen=True, kw_only=True):
    operation_id: UUID
    path: ClashPath
    version: Sha256
    """Of the clash as it was seen."""
    side: Side | None = None
    """Takes that side's file, or its deletion. Where each side renamed the file, it chooses the name."""
    text: str | None = None
    confirm_public: list[str] | None = None


class _Work(Struct, frozen=True):
    request: Settlement
    format: int = 1


def request_settlement(database: Database, publisher: User, request: Settlement) -> Operation:
    if request.side is None and request.text is None:
        raise ServiceError("invalid", 'Send the merged `text`, or the `side` to keep: "ours" or "theirs".')
    operation = operations.new(request.operation_id, publisher.id, SETTLE, request)
    with database.write() as connection:
        return operations.add_once(connection, operation, msgspec.json.encode(_Work(request)))


def settle_clash(job: Job) -> None:
    request = msgspec.json.decode(job.operation.work or b"", type=_Work).request
    if (clashes := Clashes.find(job.workspace, job.reader)) is None:
        raise no_such_clash()
    clash = clashes.to_settle(path := nfc(request.path))
    if version_of(clash) != request.version:
        message = f'One side of "{path}" has changed since you read this clash. Read it again, and settle that.'
        raise ServiceError("source_conflict", message, path=path, reason="clash_changed")
    name, confirmed = job.publisher.name, [nfc(each) for each in request.confirm_public or ()]
    decision = _Decision(clashes, clash, _chosen(clashes, clash, request.side, request.text), Person.of(job.publisher))
    try:
        decision.publish(Cause("sync", name, _MESSAGE, (name,), job.operation.id), confirmed, job.database)
    except Unsound as unsound:
        shown = filter(clashes.permissions.reads, {*unsound.selected, path})
        raise validation_failed(job.workspace, unsound.diagnostics, shown, reader=job.reader) from None


def keep_side(workspace: Workspace, path: str, side: Side, on_wait: Callable[[], None]) -> None:
    """For an operator, who may settle any file."""
    require_publisher(workspace)
    copy = require_copy(find_copy(workspace))
    with workspace.locked(on_wait), writing(workspace, copy):
        require_not_held(workspace)
        if (clashes := Clashes.find(workspace, None)) is None:
            raise no_such_clash()
        clash, author = clashes.to_settle(nfc(path)), operator(clashes.upstream.checkout.repository)
        decision = _Decision(clashes, clash, _chosen(clashes, clash, side, None), author)
        decision.publish(Cause("sync", "", _MESSAGE, (author.name,)), None, None)


def _chosen(clashes: Clashes, clash: Clash, side: Side | None, text: str | None) -> list[File]:
    """The files that take the clash's place."""
    if clash.tangled:
        files = clashes.merge.sides[1 if side == "ours" else 2]
        return [files[name] for name in clash.tangled if name in files]
    path = clashes.copy.workspace_path(clash.name)
    if side is None and clash.ours and clash.theirs and not clash.agreed_name:
        raise ServiceError("invalid", f'Each side gave "{path}" another name. Choose one with `side`.', path=path)
    file = clash.file_of(side) if side else clash.files[0]
    if text is None:
        if file and not clash.agreed_name and (merged := merged_content(clashes.copy, clash)):
            file = merged._replace(name=file.name)
    elif file is None or clashes.is_binary(clash):
        raise ServiceError("invalid", f'This side of "{path}" has no text. Send `side` alone.', path=path)
    else:
        _require_no_markers(clashes, clash, text)
        repository = clashes.copy.repository
        file = with_content(repository, file, encode_like(text, content(repository, file)))
    return [file._replace(name=clash.agreed_name or file.name)] if file else []


def _require_no_markers(clashes: Clashes, clash: Clash, text: str) -> None:
    options, path = options_of(clashes.vaults["ours"]), clashes.copy.workspace_path(clash.name)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    added = (set(added_markers(clashes.text(side), text, options)) for side in (clash.ours, clash.theirs))
    if lines := set.intersection(*added):
        raise validation_failed(clashes.workspace, [marker_error(path, min(lines))], [path], reader=clashes.reader)


@dataclass
class _Decision:
    clashes: Clashes
    clash: Clash
    files: list[File]
    author: Person
    public_entries: list[PublicEntry] = field(default_factory=list)

    def publish(self, cause: Cause, confirmed: Collection[str] | None, database: Database | None) -> None:
        clashes, names = self.clashes, self.clash.names
        copy, before, theirs = clashes.copy, clashes.merge, clashes.waiting.theirs
        # With upstream's side as the base, the decision is simply the working copy's next change.
        base = with_files(copy.repository, before.base, names, before.sides[2])
        ours = with_files(copy.repository, before.ours, names, {file.name: file for file in self.files})
        merge = TreeMerge(copy, base, ours, before.theirs)
        if merge.clashes:
            commit, base, _ = take_part(clashes.workspace, merge, theirs, self._commit)
            mark_waiting(clashes.upstream, commit, Waiting(base, theirs))
        else:
            commit = self._commit(merge.tree, theirs)
        old, new = self._note(self.clash.ours), self._kept_note
        publish_commit(
            clashes.workspace,
            copy,
            clashes.head,
            commit,
            confirm_public=confirmed,
            cause=cause,
            database=database,
            moves={new: old} if old and new and old != new else None,
            reader=clashes.reader,
            judge=self._judged,
            public_entries=self.public_entries,
        )
        if not merge.clashes:
            clashes.upstream.follow(theirs)
        forget_waiting(clashes.upstream, but=commit if merge.clashes else None)

    def _commit(self, tree: str, *merged: str) -> str:
        copy, head, theirs = self.clashes.copy, self.clashes.head, self.clashes.waiting.theirs
        message = _MESSAGE if merged else as_part(_MESSAGE, merge_base(copy.repository, head, theirs) or head, theirs)
        return commit_tree(copy, self._with_entries(tree), [head, *merged], self.author, PRESSMARK, message)

    def _with_entries(self, tree: str) -> str:
        """The name that stays keeps its lines in the manifests, and one that goes leads to it."""
        copy, kept = self.clashes.copy, self._kept_note
        notes = {side: self._note(self.clash.file_of(side)) for side in self.clashes.vaults}
        if set(notes.values()) == {kept} or self.clash.tangled:
            return tree
        repository, files = copy.repository, files_of(copy.repository, tree)
        manifests = {name: content(repository, files[name]) for name in manifest_names(copy) & files.keys()}
        if not all(map(is_valid, manifests.values())):  # The build says why.
            return tree

        def read(path: str) -> bytes | None:
            name = copy.tree_path(path)
            return manifests.get(name) or (content(repository, files[name]) if name in files else None)

        for side, note in sorted(notes.items(), key=lambda item: item[1] != kept):
            vault, own = self.clashes.vaults[side], self.clashes.merge.sides[1 if side == "ours" else 2]
            if note and note == kept:
                entries = {note, vault.workspace_path(note)}
                for name in manifests.keys() & own.keys():
                    manifests[name] = as_before_for(content(repository, own[name]), manifests[name], entries, entries)
            elif note and note in vault.internal.reasons:
                edits = manifest_edits(vault, read, {note: kept} if kept else {}, () if kept else [note])
                manifests |= {copy.tree_path(path): data for path, data in edits.files.items()}
                self.public_entries = list(dict.fromkeys([*self.public_entries, *edits.public_entries]))
        edited = {
            name: with_content(repository, files[name], data) for name, data in manifests.items() if name in files
        }
        return with_files(repository, tree, edited, edited)

    @property
    def _kept_note(self) -> str | None:
        return self._note(next(iter(self.files), None))

    def _note(self, file: File | None) -> str | None:
        if file is None or not file.name.lower().endswith(PAGE_SUFFIXES):
            return None
        return vault_path(self.clashes.vaults["ours"], self.clashes.copy.workspace_path(file.name))

    def _judged(self, vault: Vault, made: Made) -> Made:
        copy, former = self.clashes.copy, self.clashes.copy.workspace_path(self.clash.name)
        notes = (file for file in self.files if kind_of_file(file.name) == "note")
        written = {copy.workspace_path(file.name): Written(content(copy.repository, file), former) for file in notes}
        return replace(made, diagnostics=as_if_missing(self.clashes.permissions, vault, made, written, ()))
