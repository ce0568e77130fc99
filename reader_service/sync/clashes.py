"""The clashes that wait, as one publisher may know them. They are worked out from HEAD, so none is ever stale."""

import threading
from functools import cached_property
from typing import Literal

from cachetools import LRUCache, cached
from msgspec import Struct

from reader_service.changes.places import is_setting, vault_path
from reader_service.drafts.refusals import require_writer
from reader_service.drafts.rules import is_decision_in_force
from reader_service.errors import ServiceError
from reader_service.publishing.permissions import Permissions, permissions_for
from reader_service.publishing.redaction import selected_files
from reader_service.sync.tree_merge import Clash, Side, TreeMerge, merged_content
from reader_service.sync.trees import File, content, tree_of
from reader_service.sync.upstream import Upstream
from reader_service.sync.waiting import Waiting, find_waiting, may_be_waiting
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import WorkingCopy, find_copy
from reader_service.working_copy.contents import committed
from site_builder.areas import Area, Reader
from site_builder.diagnostics import Refused
from site_builder.media import is_base
from site_builder.media import kind as kind_of_file
from site_builder.snapshot.model import canonical_json, sha256
from site_builder.source.encoding import decode
from site_builder.source.lfs import as_pointer
from site_builder.source.model import Vault
from site_builder.source.names import as_path
from site_builder.workspace import Workspace

Kind = Literal["edited", "added", "deleted_here", "deleted_upstream", "renamed", "folder"]
Bar = Literal["area", "decision", "not_for_the_web"]

FOR_OPERATORS = "An operator settles it with `pressmark sync --keep-ours PATH` or `--keep-theirs PATH`."


class ClashSummary(Struct, frozen=True):
    path: str
    """From the workspace. Empty for a file that is not published."""
    kind: Kind
    barred: Bar | None = None
    """Why you cannot settle it on the web."""


class WholeClash(Struct, frozen=True, kw_only=True):
    """Ours is the working copy's side, and theirs is upstream's."""

    path: str
    kind: Kind
    version: str
    """Changes when either side does."""
    binary: bool
    """Only a whole side can be taken, and no text is given."""
    base: str | None
    ours: str | None
    theirs: str | None
    """With LF line ends and no BOM. Null where there is no file."""
    merged: str | None
    """If only the names clash."""
    ours_path: str | None
    theirs_path: str | None
    ours_author: str
    theirs_author: str


def kind_of(clash: Clash) -> Kind:
    if clash.tangled:
        return "folder"
    if not (clash.ours and clash.theirs):
        return "deleted_upstream" if clash.ours else "deleted_here"
    return "added" if not clash.base else "edited" if clash.agreed_name else "renamed"


def version_of(clash: Clash) -> str:
    return sha256(
        canonical_json([file and [as_path(file.name), file.blob] for file in (clash.base, clash.ours, clash.theirs)])
    )


class Clashes:
    """Of one moment. No reader stands for an operator."""

    def __init__(self, upstream: Upstream, copy: WorkingCopy, head: str, waiting: Waiting, reader: Reader | None):
        self.upstream, self.copy, self.head, self.waiting, self.reader = upstream, copy, head, waiting, reader
        self.workspace = upstream.checkout.workspace

    @classmethod
    def find(cls, workspace: Workspace, reader: Reader | None) -> "Clashes | None":
        if not may_be_waiting(workspace) or (copy := find_copy(workspace)) is None:
            return None
        upstream, head = Upstream(Checkout.of(workspace), copy.repository), copy.head()
        waiting = find_waiting(upstream, head)
        return cls(upstream, copy, head, waiting, reader) if waiting else None

    @cached_property
    def merge(self) -> TreeMerge:
        trees = (tree_of(self.copy.repository, commit) for commit in (self.head, self.waiting.theirs))
        return TreeMerge(self.copy, self.waiting.base, *trees)

    @cached_property
    def vaults(self) -> dict[Side, Vault]:
        config = self.workspace.config
        theirs = self.copy.read_vault(self.waiting.theirs, config)
        return {"ours": self.copy.read_vault(self.head, config), "theirs": theirs}

    @cached_property
    def permissions(self) -> Permissions:
        return permissions_for(self.workspace, self.vaults["ours"], self.reader)

    @cached(
        LRUCache(64),
        key=lambda self: (self.copy.repository.root, self.head, self.waiting, self.reader),
        lock=threading.Lock(),
    )
    def summaries(self) -> tuple[ClashSummary, ...]:
        """Cached, since every page that a publisher opens asks for their number."""
        return tuple(filter(None, map(self._summary, self.merge.clashes)))

    def to_settle(self, path: str) -> Clash:
        """Raises unless this person may settle it. A hidden clash is refused as one that does not exist."""
        for clash in self.merge.clashes:
            if path in self._paths(clash) and (summary := self._summary(clash)) and summary.path:
                if summary.barred == "area":
                    self._require_writer(clash)
                if summary.barred == "decision":
                    message = f'"{path}" is a decision in force, which the web does not change. {FOR_OPERATORS}'
                    raise ServiceError("decision_in_force", message, path=path)
                if summary.barred:
                    raise ServiceError("invalid", f'The web may not write "{path}". {FOR_OPERATORS}', path=path)
                return clash
        raise no_such_clash()

    def whole(self, clash: Clash) -> WholeClash:
        is_binary = self.is_binary(clash)
        merged = merged_content(self.copy, clash) if kind_of(clash) == "renamed" else None
        base, ours, theirs, both = (
            None if is_binary else self.text(f) for f in (clash.base, clash.ours, clash.theirs, merged)
        )
        return WholeClash(
            path=self.copy.workspace_path(clash.name),
            kind=kind_of(clash),
            version=version_of(clash),
            binary=is_binary,
            base=base,
            ours=ours,
            theirs=theirs,
            merged=both,
            ours_path=self.copy.workspace_path(clash.ours.name) if clash.ours else None,
            theirs_path=self.copy.workspace_path(clash.theirs.name) if clash.theirs else None,
            ours_author=self._author(self.head, clash),
            theirs_author=self._author(self.waiting.theirs, clash),
        )

    def is_binary(self, clash: Clash) -> bool:
        """A canvas, a base and a drawing count too, since the web does not edit their text."""
        is_text = kind_of_file(clash.name) in ("note", "file") and not clash.name.lower().endswith(".excalidraw.md")
        texts = map(self.text, clash.files)
        return not is_text or any(text is None or "\0" in text or as_pointer(text.encode()) for text in texts)

    def data(self, clash: Clash, side: Side) -> tuple[str, bytes]:
        """That side's path and bytes."""
        if (file := clash.file_of(side)) is None:
            raise ServiceError("not_found", "This side of the clash has deleted the file.")
        data = committed(self.copy.repository, self.head if side == "ours" else self.waiting.theirs, file.name)
        return self.copy.workspace_path(file.name), data or b""

    def text(self, file: File | None) -> str | None:
        try:
            return decode(content(self.copy.repository, file)).text if file else None
        except Refused:
            return None

    def _summary(self, clash: Clash) -> ClashSummary | None:
        kind, path = kind_of(clash), self.copy.workspace_path(clash.name)
        if self.reader is None:
            return ClashSummary(path, kind)
        if not all(self.reader.reads(self._areas(each)) for each in self._paths(clash)):
            return None
        sides = ((side, clash.file_of(side)) for side in self.vaults)
        shown = [self._is_shown(side, file, clash) for side, file in sides if file]
        is_a_setting = is_setting(self.vaults["ours"], path)
        if not shown[0] and not is_a_setting:
            return None if self._is_narrowed else ClashSummary("", kind, "not_for_the_web")
        if self.permissions.is_narrowed and not is_a_setting and not self.permissions.reads(path):
            return None
        if is_a_setting or clash.tangled or not all(shown) or not all(file.is_plain for file in clash.files):
            return ClashSummary(path, kind, "not_for_the_web")
        try:
            self._require_writer(clash)
        except ServiceError:
            return ClashSummary(path, kind, "area")
        return ClashSummary(path, kind, "decision" if self._decisions & self._paths(clash) else None)

    def _require_writer(self, clash: Clash) -> None:
        for path in sorted(self._paths(clash)):
            self.permissions.require_writable(path)
            require_writer(self.reader, self._areas(path), path)

    def _is_shown(self, side: Side, file: File, clash: Clash) -> bool:
        """Whether that side's own manifests give the file to this reader."""
        vault, path = self.vaults[side], self.copy.workspace_path(file.name)
        if path in self._texts[side]:
            return True
        inside = vault_path(vault, path)
        if inside is None or kind_of_file(path) == "note" or inside not in vault.paths:
            return False
        if not is_base(path) and vault.internal.rules.attachment_refusal(inside):
            return False
        # Once an attachment is deleted here, nothing tells whether only a hidden note used it.
        return bool(clash.ours) or not self._is_narrowed

    def _paths(self, clash: Clash) -> set[str]:
        return set(map(self.copy.workspace_path, clash.names))

    def _areas(self, path: str) -> list[Area]:
        inside = vault_path(self.vaults["ours"], path)
        return [area for vault in self.vaults.values() for area in vault.areas_at(inside)] if inside else []

    @cached_property
    def _is_narrowed(self) -> bool:
        is_open = self.reader is None or self.reader.reads(self.vaults["theirs"].areas.all)
        return self.permissions.is_narrowed or not is_open

    @cached_property
    def _texts(self) -> dict[Side, frozenset[str]]:
        return {side: selected_files(vault, reader=self.reader) for side, vault in self.vaults.items()}

    @cached_property
    def _decisions(self) -> set[str]:
        notes = (note for vault in self.vaults.values() for note in vault.internal.notes)
        return {note.file.path for note in notes if is_decision_in_force(note.properties.type, note.properties.status)}

    def _author(self, commit: str, clash: Clash) -> str:
        log = ("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%an", commit, "--", *clash.names)
        return self.copy.repository.run(*log).decode(errors="replace").strip()


def no_such_clash() -> ServiceError:
    return ServiceError("not_found", "No clash waits for this path. It may be settled already: sync, and look again.")
