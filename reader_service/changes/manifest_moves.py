"""Keeps both manifests in step with notes that move or go: their exact entries, and the redirects to them.

The public manifest gains a redirect only between two public paths, so neither end is an internal name.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from reader_service.changes import manifest_text
from reader_service.changes.manifest_text import ListName
from reader_service.changes.places import real_path
from site_builder.areas import Reader
from site_builder.diagnostics import Refused
from site_builder.media import kind
from site_builder.source.frontmatter import read_note
from site_builder.source.globs import Globs
from site_builder.source.listing import Listing
from site_builder.source.manifest import MANIFEST_FILES, Listed, entry_faults, parse_manifest
from site_builder.source.model import Audience, Selection, Vault
from site_builder.source.names import fold
from site_builder.source.properties import veto

Read = Callable[[str], bytes | None]
Fates = Mapping[str, str | None]
"""From a vault path to the one that takes its place, or None."""

_FROM_WORKSPACE: tuple[ListName, ...] = ("sources", "references")


class PublicEntry(Struct, frozen=True):
    """A line of the public manifest that names a note which is renamed or deleted."""

    path: str
    new_path: str | None
    """None if the note is deleted."""
    key: ListName
    line: int
    change: Literal["rewritten", "removed"]

    @property
    def to_confirm(self) -> str:
        """What stands for it in `confirm_public`. A page that stays public is confirmed once, by its new path."""
        stays_public = self.key == "documents" and self.change == "rewritten"
        return self.new_path if stays_public and self.new_path else self.path


class ManifestEdits(NamedTuple):
    files: dict[str, bytes]
    """The manifests that change, by workspace path."""
    public_entries: list[PublicEntry]
    """Each needs a publisher's confirmation."""


def manifest_edits(
    vault: Vault, read: Read, moves: Mapping[str, str], deleted: Collection[str] = (), added: Collection[str] = ()
) -> ManifestEdits:
    """All paths are vault paths, and `moves` is from old to new. `added` are new notes, which end a redirect.

    `vault` is the commit before. `read` gives a workspace path as the commit will have it, the manifests too.
    Raises Refused if one of those is invalid.
    """
    added = [path for path in added if path in vault.internal.redirects or path in vault.public.redirects]
    if not (moves or deleted or added):
        return ManifestEdits({}, [])
    change = _Change(vault, read, {**dict.fromkeys(deleted), **moves}, added)
    entries = change.rewrite_public_entries()
    change.rewrite_internal_entries()
    change.redirect()
    changed = (each for each in (change.public, change.internal) if each.data != each.original)
    return ManifestEdits({each.file: each.data for each in changed}, entries)


class _ManifestFile:
    def __init__(self, vault: Vault, read: Read, audience: Audience) -> None:
        self._vault, self._audience = vault, audience
        self.file = real_path(vault, MANIFEST_FILES[audience])
        self.data = self.original = read(self.file) or manifest_text.EMPTY
        self.before = parse_manifest(self.data, audience)

    def listing(self) -> Listing:
        return Listing(parse_manifest(self.data, self._audience), self._vault.files)

    def rewrite(self, name: ListName, fates: Fates) -> list[tuple[str, Listed]]:
        """An entry keeps its place, which is the note's in the navigation. Gives each with the path that it named."""
        written = self._vault.workspace_path if name in _FROM_WORKSPACE else str
        same = fold if name == "exclude" else str
        entries: tuple[Listed, ...] = getattr(self.before, name)
        paths = {same(written(path)): path for path in fates}
        named = [(paths[same(entry.text)], entry) for entry in entries if same(entry.text) in paths]
        staying = {entry.text for entry in entries if same(entry.text) not in paths}
        changes = {
            entry.text: written(new) if (new := fates[path]) and written(new) not in staying else None
            for path, entry in named
        }
        self.data = manifest_text.with_entries_changed(self.data, name, changes)
        return named


class _Change:
    def __init__(self, vault: Vault, read: Read, fates: Fates, added: Collection[str]) -> None:
        self._vault, self._read, self._fates = vault, read, fates
        self._arrivals = {*added, *filter(None, fates.values())}
        self.public, self.internal = _ManifestFile(vault, read, "public"), _ManifestFile(vault, read, "internal")

    def rewrite_public_entries(self) -> list[PublicEntry]:
        """A line goes if the new path is not for the public."""
        globs = Globs(entry.text for entry in self.public.before.documents)
        # Without its `exclude`, a note that a glob matches would go public.
        found = list(self._rewrite_public("exclude", globs.matches))
        excludes = self.public.listing().excludes
        found += self._rewrite_public("documents", lambda new: self._may_be_public(new) and not excludes(new))
        for name in _FROM_WORKSPACE:
            found += self._rewrite_public(name, self._is_open)
        return sorted(found, key=lambda entry: entry.line)

    def _rewrite_public(self, name: ListName, stays: Callable[[str], bool]) -> Iterator[PublicEntry]:
        fates = self._fates_where(stays)
        for path, entry in self.public.rewrite(name, fates):
            yield PublicEntry(path, self._fates[path], name, entry.line, "rewritten" if fates[path] else "removed")

    def rewrite_internal_entries(self) -> None:
        """A note that no entry would select at its new path gains one."""
        excludes = self._vault.internal.rules.excludes
        fates = self._fates_where(lambda new: self._may_be_read(new, "internal") and not excludes(new))
        self.internal.rewrite("documents", fates)
        for name in _FROM_WORKSPACE:
            self.internal.rewrite(name, self._fates)
        listings = self.internal.listing(), self._public_listing
        moved = (new for old, new in fates.items() if new and old in self._vault.internal.reasons)
        unlisted = [path for path in moved if not any(listing.lists(path) for listing in listings)]
        self.internal.data = manifest_text.with_entries(self.internal.data, "documents", unlisted)

    def redirect(self) -> None:
        vault, listings = self._vault, (self.internal.listing(), self._public_listing)
        readable = {p for p in self._arrivals if self._may_be_read(p, "internal") and any(x.lists(p) for x in listings)}
        public = {path for path in readable if self._may_be_public(path) and self._public_listing.lists(path)}
        on_site = self._redirects(self.public, vault.public, public)
        in_reader = self._redirects(self.internal, vault.internal, readable)
        for old in [old for old in on_site if old not in self._arrivals and old not in self._own_redirects]:
            if on_site[old]:  # The reader follows the public manifest too.
                in_reader.pop(old, None)
            elif (new := self._fates.get(vault.public.redirects.get(old, ""))) in readable:
                in_reader[old] = new  # The note leaves the site, and keeps its earlier addresses for the team.
        for manifest, changes in ((self.public, on_site), (self.internal, in_reader)):
            manifest.data = manifest_text.with_redirects(manifest.data, changes)

    def _redirects(self, manifest: _ManifestFile, before: Selection, arrivals: set[str]) -> dict[str, str | None]:
        """The redirects that change in an audience's manifest. `arrivals` are the new paths that the audience gets."""
        fates = {old: new if new in arrivals else None for old, new in self._fates.items() if old in before.reasons}
        changes: dict[str, str | None] = {}
        for redirect in manifest.before.redirects:
            end = before.redirects.get(redirect.old)
            if redirect.old in arrivals:
                changes[redirect.old] = None
            elif end and (end in fates or redirect.new in arrivals):
                changes[redirect.old] = fates.get(end, end)
        for old, new in fates.items():
            if new and old not in arrivals and not any(entry_faults(old, "redirects")):
                changes[old] = new
        return changes

    @cached_property
    def _own_redirects(self) -> set[str]:
        return {redirect.old for redirect in self.internal.before.redirects}

    @cached_property
    def _public_listing(self) -> Listing:
        """Once its entries are rewritten."""
        return self.public.listing()

    def _fates_where(self, stays: Callable[[str], bool]) -> Fates:
        return {old: new if new and stays(new) else None for old, new in self._fates.items()}

    def _is_open(self, path: str) -> bool:
        return Reader().reads(self._vault.areas_at(path))

    def _may_be_public(self, path: str) -> bool:
        return self._is_open(path) and self._may_be_read(path, "public")

    def _may_be_read(self, path: str, audience: Audience) -> bool:
        """As far as the note's own properties and its folder go."""
        if self._vault.files.bar(path, path):
            return False
        file = self._vault.workspace_path(path)
        try:
            data = self._read(file) if kind(path) == "note" else None
            return not (data and veto(read_note(data, file, self._vault.config.limits)[1], audience))
        except Refused:  # The build says what is wrong with the note.
            return True
