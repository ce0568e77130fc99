"""What one user may read and write among the files of the commit that a publish builds on."""

import posixpath
from collections.abc import Iterator
from functools import cache, cached_property, partial
from urllib.parse import quote

from reader_service.changes.places import real_path, vault_path
from reader_service.drafts.refusals import missing, require_writer
from reader_service.publishing.bases import embedders
from reader_service.publishing.redaction import validation_failed
from reader_service.publishing.stored_paths import StoredPaths, newest_paths
from site_builder.areas import Area, Reader
from site_builder.media import extension, is_base
from site_builder.source.manifest import ACCESS_FILE
from site_builder.source.model import Vault
from site_builder.workspace import Workspace


class Permissions:
    """Takes workspace paths. A file that notes use is read and written with any one of them."""

    def __init__(self, vault: Vault, published: StoredPaths, reader: Reader | None) -> None:
        """The areas of both count, since the commit may be ahead of readers. No reader stands for an operator."""
        self.vault, self._published = vault, published
        self.reader = reader
        self.is_narrowed = reader is not None and not reader.reads((*vault.areas.all, *published.areas))
        """Whether anything is hidden."""
        self.is_limited = reader is not None and not reader.writes((*vault.areas.all, *published.areas))
        """Whether anything is hidden or read-only."""
        self._has_named = cache(self._find_in_history)
        self._embedders = cache(lambda base: embedders(vault, vault.internal, [base]).get(base, set()))

    def reads(self, file: str) -> bool:
        if self.reader is None or not self.is_narrowed:
            return True
        users = self._users(file)
        # An unused attachment is hidden too, or it would tell whether a hidden note uses it.
        if not any(map(self.reader.reads, users)) and (users or self._is_attachable(file)):
            return False
        return file in self._attachments or not self.is_in_hidden_area(file)

    def may_use(self, note: str, file: str) -> bool:
        """Whether a note may show the file. It may have an unused attachment back, so that it can be restored."""
        if self.reads(file):
            return True
        return not (self._users(file) or self.is_in_hidden_area(file)) and self._has_named(note, file)

    def is_in_hidden_area(self, file: str) -> bool:
        """By its path, whether or not a file is there."""
        return self.reader is not None and not self.reader.reads(self._areas_of(file))

    def writes(self, file: str) -> bool:
        return self.reader is None or not self.is_limited or (self.reads(file) and self.reader.writes(self._bar(file)))

    def require_writable(self, file: str) -> None:
        if not self.reads(file):
            raise missing()
        if self.is_limited:
            require_writer(self.reader, self._bar(file), vault_path(self.vault, file) or file)

    def _is_attachable(self, file: str) -> bool:
        is_there = vault_path(self.vault, file) in self.vault.files.paths
        return is_there and (is_base(file) or extension(file) in self.vault.config.attachments.types)

    def _find_in_history(self, note: str, file: str) -> bool:
        tree, name = self.vault.files.tree, posixpath.basename(file)
        if tree.repository is None or (located := tree.locate(note)) is None:
            return False
        log = partial(tree.repository.run, "log", "-1", "--format=%H")
        return any(log(f"-S{typed}", "HEAD", "--", located) for typed in {name, quote(name)})

    def _bar(self, file: str) -> tuple[Area, ...]:
        """The areas that decide who writes it: its own, and those of the readable notes that it is a part of."""
        assert self.reader
        users = list(filter(self.reader.reads, self._users(file)))
        # Anyone could add a pointer page of their own, so one that they may write is not enough for its source.
        is_free = file not in self._sources and any(map(self.reader.writes, users))
        return (*self._areas_of(file), *(area for areas in users if not is_free for area in areas))

    def _areas_of(self, file: str) -> tuple[Area, ...]:
        path = vault_path(self.vault, file)
        return () if path is None else self._areas_at(path)

    def _areas_at(self, path: str) -> tuple[Area, ...]:
        return *self.vault.areas_at(path), *self._published.areas_at(path)

    def _users(self, file: str) -> list[tuple[Area, ...]]:
        """The areas of each note that shows the file."""
        notes = [*self._texts.get(file, ()), *self._attachments.get(file, ())]
        if is_base(file) and not notes and (base := vault_path(self.vault, file)):
            notes = sorted(self._embedders(base))
        return list(map(self._areas_at, notes))

    @cached_property
    def _texts(self) -> dict[str, list[str]]:
        def uses() -> Iterator[tuple[str, str]]:
            for note in self.vault.internal.notes:
                for file in (note.file.path, *([note.pointed.path] if note.pointed else ()), *note.snippet_paths):
                    yield file, note.path

        return self._by_file(uses())

    @cached_property
    def _sources(self) -> set[str]:
        """Those of pointer pages that are no notes themselves."""
        notes = self.vault.internal.notes
        sources = {real_path(self.vault, note.pointed.path) for note in notes if note.pointed}
        return sources - {note.file.path for note in notes}

    @cached_property
    def _attachments(self) -> dict[str, list[str]]:
        in_workspace, documents = self.vault.workspace_path, self._published.documents
        return self._by_file((in_workspace(path), found.path) for found in documents for path in found.attachments)

    def _by_file(self, uses: Iterator[tuple[str, str]]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for file, note in uses:
            for name in {file, real_path(self.vault, file)}:
                found.setdefault(name, []).append(note)
        return found


def permissions_for(workspace: Workspace, vault: Vault, reader: Reader | None) -> Permissions:
    """Raises if the access file cannot be read, since every path would then look hidden."""
    if reader is None:
        return Permissions(vault, StoredPaths([], []), None)
    if faults := [found for found in vault.diagnostics if found.path == ACCESS_FILE and found.code != "area_unmatched"]:
        raise validation_failed(workspace, faults, (), reader=reader)
    return Permissions(vault, newest_paths(workspace), reader)
