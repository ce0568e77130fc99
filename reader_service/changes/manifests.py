"""Gives new notes and attachments their lines in the internal manifest."""

from reader_service.changes import manifest_text
from reader_service.changes.edits import Edits
from reader_service.changes.manifest_text import ListName
from reader_service.changes.places import real_path
from site_builder.source.manifest import MANIFEST_FILES, parse_manifest
from site_builder.source.model import Vault


class Manifests:
    """Takes vault paths."""

    def __init__(self, vault: Vault, edits: Edits) -> None:
        self._vault, self._edits = vault, edits

    def add_note(self, path: str) -> None:
        if not self._vault.internal.rules.lists(path):
            self._add("documents", path)

    def add_attachment(self, path: str) -> None:
        self._add("attachments", path)

    def _add(self, name: ListName, entry: str) -> None:
        file = real_path(self._vault, MANIFEST_FILES["internal"])
        before = self._edits.read(file) or manifest_text.EMPTY
        parse_manifest(before, "internal")
        self._edits.write(file, manifest_text.with_entry(before, name, entry))
