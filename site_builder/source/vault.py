"""Reads a workspace into a Vault."""

import dataclasses
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from types import MappingProxyType

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Refused, error, in_order, warning
from site_builder.memory_cache import MemoryCache
from site_builder.source.access import SHUT, public_yet_closed
from site_builder.source.config import CONFIG_FILE, Config, missing_config, parse_config
from site_builder.source.files import VaultFiles
from site_builder.source.history import History
from site_builder.source.last_readings import LastReadings, Reading
from site_builder.source.layout import read_setting
from site_builder.source.model import Selection, Vault
from site_builder.source.obsidian import SETTINGS_FILE, is_strict, strict_line_breaks
from site_builder.source.property_types import (
    MOST_BYTES,
    TYPES_FILE,
    damaged_types,
    first_affected,
    parse_types,
    property_types,
)
from site_builder.source.redirects import unused_redirects
from site_builder.source.scan import overlaid, scan
from site_builder.source.selection import READS, select, vetoed_entries
from site_builder.source.snippets import Snippets
from site_builder.source.tree import Tree
from site_builder.source.version import Versions
from site_builder.source.views import read_base


def read_vault(
    workspace: Path,
    rev: str | None = None,
    config: Config | None = None,
    overlay: Mapping[str, bytes | None] = MappingProxyType({}),
    memory: MemoryCache | None = None,
) -> Vault:
    """Reads the commit `rev`, or else the working tree, with `overlay` (by workspace path; None deletes) on top.

    With the `memory` of an earlier reading, this and the making of snapshots redo only what has changed.
    Raises Refused only if nothing can be read. Every other problem is among the vault's diagnostics.
    """
    if config is None and rev is None and CONFIG_FILE not in overlay and not os.path.lexists(workspace / CONFIG_FILE):
        raise missing_config()
    tree = scan(workspace, rev, memory or MemoryCache())
    if overlay:
        tree = overlaid(tree, overlay)
    return _read(tree, config or _read_config(tree, rev), on_disk=rev is None)


def with_overlay(vault: Vault, overlay: Mapping[str, bytes | None]) -> Vault:
    """Read again with these workspace paths written or, for None, deleted."""
    return _read(overlaid(vault.files.tree, overlay), vault.config, on_disk=False)


def _read(tree: Tree, config: Config, *, on_disk: bool) -> Vault:
    reading = tree.memory.latest(LastReadings).read(tree, config)
    vault = tree.memory.latest(_vault_of, reading)
    problems = [*_checkout_problems(vault.files), *_ignored_types(vault.files, vault.internal)] if on_disk else []
    if tree.repository and tree.repository.is_shallow():
        message = "This is a shallow clone, so revisions and snapshot ids may be off. Run `git fetch --unshallow`."
        problems.append(warning("shallow_clone", message))
    # A fetch can change the history of the same commit.
    history = History(vault.files, reading.notes.sources())
    return dataclasses.replace(vault, diagnostics=in_order([*vault.diagnostics, *problems]), history=history)


def _vault_of(reading: Reading) -> Vault:
    layout, files, read, reasons = reading
    config = files.config
    listings, access = layout.listings, layout.access
    problems = [*layout.problems, *chain.from_iterable(read.problems.values()), *damaged_types(files)]
    snippets = Snippets(files, listings, read, access)
    if config.markdown.mkdocs:
        read = replace(read, notes={path: snippets.in_note(note) for path, note in read.notes.items()})
        problems += snippets.problems()

    public, internal = (select(audience, files, listings, read, reasons[audience]) for audience in READS)
    for selection in (public, internal):
        listing = listings[selection.audience]
        problems += [*vetoed_entries(listing, read), *unused_redirects(listing.manifest, selection)]
    note_areas = {n.path: found for n in internal.notes if (found := access.of(n, files))} if access.areas else {}
    if note_areas and access is not SHUT:
        problems += public_yet_closed(public.notes, note_areas)
    return Vault(
        config=files.config,
        strict_line_breaks=strict_line_breaks(files),
        property_types=property_types(files),
        paths=layout.paths,
        public=public,
        internal=internal,
        areas=access.areas,
        note_areas=note_areas,
        diagnostics=in_order(problems),
        unreadable=frozenset(read.unreadable),
        stream_attachment=partial(_stream_attachment, files),
        read_base=cache(partial(read_base, files)),
        history=History(files, read.sources()),
        version=Versions(files, listings, read.sources()),
        with_snippets=snippets.in_text,
        files=files,
    )


def _read_config(tree: Tree, rev: str | None) -> Config:
    data = read_setting(tree, CONFIG_FILE)
    if data is None and rev is not None:
        message = f'The commit "{rev}" has no {CONFIG_FILE}. Commit it with the manifests, or name a later commit.'
        raise Refused(error("config_missing", message))
    if data is None:
        raise missing_config()
    return parse_config(data, depth=len(Path(tree.prefix).parts))


def _stream_attachment(files: VaultFiles, path: str) -> Iterator[bytes]:
    real = files.real(path) if path in files.paths else None
    if real is None:
        raise Refused(error("unreadable", "This is not a file in the vault.", files.workspace_path(path)))
    if files.tree.size(files.tree_path(real)) > (limit := files.config.limits.attachment_bytes):
        message = f"This attachment is over {limit:,} bytes ([limits] attachment_bytes). Shrink it, or raise the limit."
        raise Refused(error("too_large", message, files.workspace_path(path)))
    return files.tree.stream(files.tree_path(real))


def _checkout_problems(files: VaultFiles) -> Iterator[Diagnostic]:
    """What is on disk, yet is not read because git ignores it."""
    tree, config = files.tree, files.config
    folder = tree.root / files.tree_path("")
    if not files.everything:
        if not folder.is_dir():
            message = f'There is no folder "{config.content}". Set "content" to the vault\'s path from the workspace.'
            yield error("vault_missing", message, CONFIG_FILE)
        elif next(folder.rglob("*.md"), None):
            message = f'git ignores every file in "{config.content}", so none is read. Change .gitignore.'
            yield error("vault_ignored", message, CONFIG_FILE)
    if config.markdown.follows_obsidian and files.tree_path(SETTINGS_FILE) not in tree.entries:
        with suppress(OSError, UnicodeError):
            if is_strict((folder / SETTINGS_FILE).read_bytes()):
                message = (
                    "git ignores this file, so its strictLineBreaks is not used. Set [markdown] strict_line_breaks."
                )
                yield warning("setting_ignored", message, files.workspace_path(SETTINGS_FILE))


def _ignored_types(files: VaultFiles, selection: Selection) -> Iterator[Diagnostic]:
    file = files.tree.root / files.tree_path(TYPES_FILE)
    with suppress(OSError, UnicodeError):
        if files.tree_path(TYPES_FILE) in files.tree.entries or not file.is_file() or file.stat().st_size > MOST_BYTES:
            return
        if name := first_affected(parse_types(file.read_bytes()), selection.notes):
            message = (
                f'git ignores this file, so the type that it gives "{name}" is not used. Add it with `git add -f`.'
            )
            yield warning("setting_ignored", message, files.workspace_path(TYPES_FILE))
