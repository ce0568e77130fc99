"""The files besides notes that shape what queries show: embedded bases, and Obsidian's types of properties."""

import json
from collections.abc import Callable, Collection
from dataclasses import replace

from reader_service.changes.places import own_path, real_path, vault_path
from reader_service.publishing.bases import embedders
from reader_service.working_copy.unpublished import Edit
from site_builder.media import is_base
from site_builder.source.model import Vault
from site_builder.source.names import fold
from site_builder.source.property_types import TYPES_FILE, parse_types, retyped


def embedded_bases(vault: Vault, files: Collection[str]) -> dict[str, set[str]]:
    """Those of these files that are embedded bases, each with the files that embed it. All are workspace paths."""
    bases = {path: real_path(vault, vault.workspace_path(path)) for path in filter(is_base, vault.paths)}
    wanted = [path for path, file in bases.items() if file in files]
    found: dict[str, set[str]] = {}
    for selection in (vault.public, vault.internal):
        for base, paths in embedders(vault, selection, wanted).items():
            texts = (text for note in selection.notes if note.path in paths for text in (note.file, note.pointed))
            found.setdefault(bases[base], set()).update(real_path(vault, text.path) for text in texts if text)
    return found


def public_bases(vault: Vault, files: Collection[str]) -> set[str]:
    """Those of these workspace paths that are bases which a public page embeds."""
    bases = filter(None, (vault_path(vault, file) for file in files if is_base(file)))
    return set(map(vault.workspace_path, embedders(vault, vault.public, list(bases))))


def types_file(vault: Vault) -> str:
    return own_path(vault, TYPES_FILE)


def property_names(vault: Vault, reads: Callable[[str], bool]) -> frozenset[str]:
    """Of the documents whose files pass `reads`, folded."""
    notes = (note for note in vault.internal.notes if reads(note.file.path))
    return frozenset(fold(name) for note in notes for name in note.properties.nodes)


def retypes(edit: Edit, names: Collection[str]) -> bool:
    """Obsidian rewrites its types for any note, so most edits of them are nothing to readers."""
    return not retyped(parse_types(edit.committed), parse_types(edit.data)).isdisjoint(names)


def with_types_of(edit: Edit, names: Collection[str]) -> Edit:
    """Without the other properties, which only notes that are not published have."""

    def reduced(data: bytes | None) -> bytes | None:
        types = {name: kind for name, kind in parse_types(data).items() if name in names}
        return None if data is None else json.dumps({"types": types}, ensure_ascii=False, indent=2).encode()

    return replace(edit, data=reduced(edit.data), base=reduced(edit.base), committed=reduced(edit.committed))
