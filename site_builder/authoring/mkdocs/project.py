"""A MkDocs project as it is on disk: its settings, and the files and notes of its docs_dir."""

import json
import os
import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from site_builder.authoring.mkdocs.config_file import is_in_repository
from site_builder.authoring.mkdocs.plugins import plugins_of
from site_builder.authoring.mkdocs.setting import Setting
from site_builder.authoring.mkdocs.withheld import locked_notes, withheld_files
from site_builder.source.config import OUTPUT_FOLDERS, Config
from site_builder.source.manifest import MANIFEST_FILES
from site_builder.source.model import Vault
from site_builder.source.names import is_within, nfc
from site_builder.source.notes import linked_note
from site_builder.source.vault import read_vault, with_overlay


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Setting
    plugins: dict[str, Setting]
    vault: Vault
    """Read as if both manifests listed every note, so that only vetoes keep one out."""
    published: frozenset[str]
    """The vault paths of the files that MkDocs publishes."""
    locked: frozenset[str]
    """Notes behind a password. They are not among the published."""
    has_rules: bool
    """It has rules that keep files back, which would also hold for files that are added later."""

    def notes(self) -> list[str]:
        return [path for path in self.vault.paths if path.endswith(".md")]

    def vetoed(self) -> frozenset[str]:
        """The notes that a property of their own keeps from the public."""
        notes = frozenset(path for path in self.notes() if not self.vault.files.bar(path))
        return notes.difference(self.vault.public.reasons, self.vault.unreadable)


def vault_path(text: str) -> str:
    """Of a path in docs_dir as people type it."""
    return posixpath.normpath(nfc(text).replace("\\", "/").lstrip("/"))


def docs_dir(root: Path, settings: Setting) -> str:
    """From the workspace."""
    setting = settings["docs_dir"]
    name = (setting.text() or "docs").replace("\\", "/")
    if "\0" in name or not is_in_repository(root / name, root):
        raise setting.refusal(f'is "{name}", which is outside the repository. Move the notes into it')
    return Path(os.path.relpath(os.path.realpath(root / name), root.resolve())).as_posix()


def read_project(root: Path, settings: Setting) -> Project:
    content = docs_dir(root, settings)
    if not os.path.isdir(root / content):  # noqa: PTH112  Path.is_dir raises for a name that is too long.
        raise settings["docs_dir"].refusal(f'is "{content}", which is not a folder. Name the one that holds the notes')
    if any(is_within(content, output) for output in OUTPUT_FOLDERS):
        raise settings["docs_dir"].refusal(f'is "{content}", where Pressmark writes its output. Move the notes')
    vault = read_vault(root, config=Config(content=nfc(content), skip_folders=()), overlay=_listing_every_note(()))
    if linked := linked_files(vault, vault.unreadable):
        vault = with_overlay(vault, _listing_every_note(linked))
    plugins = plugins_of(settings)
    withheld, has_rules = withheld_files(settings, plugins, vault)
    locked = locked_notes(plugins, vault)
    return Project(root, settings, plugins, vault, frozenset(vault.paths) - withheld - locked, locked, has_rules)


def linked_files(vault: Vault, notes: Iterable[str]) -> tuple[str, ...]:
    """The workspace paths of the files outside the vault to which some of these notes are symbolic links."""
    targets = filter(None, (linked_note(vault.files, path) for path in notes))
    return tuple(sorted(set(map(vault.files.tree.workspace_path, targets))))


def _listing_every_note(sources: tuple[str, ...]) -> dict[str, bytes]:
    manifest = {"version": 1, "documents": ["**/*.md"], "sources": sources}
    return dict.fromkeys(MANIFEST_FILES.values(), json.dumps(manifest).encode())
