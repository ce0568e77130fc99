"""Reads a workspace into a Vault."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType

from site_builder.diagnostics import Diagnostic, Refused, error, in_order, warning
from site_builder.memory_cache import MemoryCache
from site_builder.source.access import SHUT, AccessFile, misplaced, parse_access, public_yet_closed
from site_builder.source.config import CONFIG_FILE, Config, missing_config, parse_config
from site_builder.source.files import VaultFiles
from site_builder.source.history import History
from site_builder.source.listing import Listing
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES, Manifest, parse_manifest
from site_builder.source.model import Audience, Selection, Vault
from site_builder.source.notes import read_notes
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
from site_builder.source.selection import select, vetoed_entries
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
    return _read(VaultFiles(tree, config or _read_config(tree, rev)), on_disk=rev is None)


def with_overlay(vault: Vault, overlay: Mapping[str, bytes | None]) -> Vault:
    """Read again with these workspace paths written or, for None, deleted."""
    return _read(VaultFiles(overlaid(vault.files.tree, overlay), vault.config), on_disk=False)


def _read(files: VaultFiles, *, on_disk: bool) -> Vault:
    tree, problems = files.tree, list(files.problems())

    listings: dict[Audience, Listing] = {}
    for audience in MANIFEST_FILES:
        try:
            data = _read_setting(tree, MANIFEST_FILES[audience])
            manifest = Manifest(audience) if data is None else parse_manifest(data, audience)
        except Refused as refused:
            manifest = Manifest(audience)
            problems += refused.diagnostics
        listings[audience] = Listing(manifest, files)

    listed = {path for listing in listings.values() for path in listing.notes}
    if len(listed) > (limit := files.config.limits.documents):
        message = f"The manifests list {len(listed):,} notes, over {limit:,} ([limits] documents). Raise the limit."
        problems.append(error("too_large", message, CONFIG_FILE))
        listed.clear()
    read = read_notes(sorted(listed), files, listings)

    access, faults = _read_access(files)
    snippets = Snippets(files, listings, read, access)
    if files.config.markdown.mkdocs:
        read.notes = {path: snippets.in_note(note) for path, note in read.notes.items()}
        problems += snippets.problems()

    problems += [*read.problems, *_left_out(files, listings), *damaged_types(files)]
    for listing in listings.values():
        problems += [*listing.problems, *vetoed_entries(listing, read)]
    public, internal = select("public", files, listings, read), select("internal", files, listings, read)
    for selection in (public, internal):
        problems += unused_redirects(listings[selection.audience].manifest, selection)
    note_areas = {n.path: found for n in internal.notes if (found := access.of(n, files))}
    problems += faults if access is SHUT else [*faults, *public_yet_closed(public.notes, note_areas)]
    problems += [*_checkout_problems(files), *_ignored_types(files, internal)] if on_disk else []
    if tree.repository and tree.repository.is_shallow():
        message = "This is a shallow clone, so revisions and snapshot ids may be off. Run `git fetch --unshallow`."
        problems.append(warning("shallow_clone", message))
    return Vault(
        config=files.config,
        strict_line_breaks=strict_line_breaks(files),
        property_types=property_types(files),
        paths=tuple(files.paths),
        public=public,
        internal=internal,
        areas=access.areas,
        note_areas=note_areas,
        diagnostics=in_order(problems),
        unreadable=frozenset(read.unreadable),
        stream_attachment=partial(_stream_attachment, files),
        read_base=cache(partial(read_base, files)),
        history=History(files, {path: note.pointed.path for path, note in read.notes.items() if note.pointed}),
        version=Versions(files, listings),
        with_snippets=snippets.in_text,
        files=files,
    )


def _read_access(files: VaultFiles) -> tuple[AccessFile, list[Diagnostic]]:
    try:
        data = _read_setting(files.tree, ACCESS_FILE)
        if data is None and (strays := list(misplaced(files.tree))):
            return SHUT, strays
        access = AccessFile() if data is None else parse_access(data)
    except Refused as refused:
        return SHUT, list(refused.diagnostics)
    return access, list(access.unmatched(files))


def _read_config(tree: Tree, rev: str | None) -> Config:
    data = _read_setting(tree, CONFIG_FILE)
    if data is None and rev is not None:
        message = f'The commit "{rev}" has no {CONFIG_FILE}. Commit it with the manifests, or name a later commit.'
        raise Refused(error("config_missing", message))
    if data is None:
        raise missing_config()
    return parse_config(data, depth=len(Path(tree.prefix).parts))


def _read_setting(tree: Tree, workspace_path: str) -> bytes | None:
    route = tree.follow(f"{tree.prefix}/{workspace_path}")
    if route.real and tree.is_file(route.real):
        return tree.read(route.real)
    if route.real is None or (route.symlinks and tree.locate(workspace_path) in route.symlinks):
        message = "This is behind a symbolic link that leads to no file in the repository. Put the file itself here."
        raise Refused(error("outside", message, workspace_path))
    return None


def _stream_attachment(files: VaultFiles, path: str) -> Iterator[bytes]:
    real = files.real(path) if path in files.paths else None
    if real is None:
        raise Refused(error("unreadable", "This is not a file in the vault.", files.workspace_path(path)))
    if files.tree.size(files.tree_path(real)) > (limit := files.config.limits.attachment_bytes):
        message = f"This attachment is over {limit:,} bytes ([limits] attachment_bytes). Shrink it, or raise the limit."
        raise Refused(error("too_large", message, files.workspace_path(path)))
    return files.tree.stream(files.tree_path(real))


def _left_out(files: VaultFiles, listings: Mapping[Audience, Listing]) -> Iterator[Diagnostic]:
    for path in files.unfollowed:
        inside = f"{path}/*"
        if not files.bar(inside) and not any(listing.excludes(inside) for listing in listings.values()):
            is_submodule = files.tree.entries[files.tree_path(path)].kind == "submodule"
            what = "Submodules and nested repositories" if is_submodule else "Symbolic links to folders"
            message = f"{what} are not read. Move the notes into the vault, or exclude this in a manifest."
            yield warning("not_read", message, files.workspace_path(path))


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
