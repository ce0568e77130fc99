"""Says which commit a snapshot comes from, judging by that snapshot's own inputs alone."""

from collections.abc import Callable, Collection, Container, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from site_builder.diagnostics import Refused
from site_builder.media import is_base, kind
from site_builder.source.config import CONFIG_FILE
from site_builder.source.files import VaultFiles
from site_builder.source.listing import Listing
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.model import Audience, Selection, Version
from site_builder.source.names import as_path, fold
from site_builder.source.notes import ReadNotes, read_notes
from site_builder.source.obsidian import SETTINGS_FILE, is_strict, strict_line_breaks
from site_builder.source.properties import may_show
from site_builder.source.property_types import TYPES_FILE, parse_types, property_types, retyped
from site_builder.source.repository import Repository
from site_builder.source.selection import READS, NamedFiles, reasons_for, select
from site_builder.source.tree import Tree


@dataclass(frozen=True)
class _Inputs:
    """The tree paths that a snapshot is made from, with every symbolic link on the way to them."""

    files: VaultFiles
    notes: Container[str]
    used: Container[str]
    others: frozenset[str]

    def __contains__(self, tree_path: object) -> bool:
        path = self.files.vault_path(str(tree_path))
        return tree_path in self.others or path in self.notes or path in self.used


@dataclass(frozen=True)
class Versions:
    files: VaultFiles
    listings: Mapping[Audience, Listing]
    sources: Mapping[str, str]
    """For each pointer page, the workspace path of the file that it shows."""

    def __call__(self, selection: Selection, used: frozenset[str]) -> Version:
        tree = self.files.tree
        if tree.repository is None or tree.commit is None:
            return Version(None, working_draft=True)
        inputs = self._inputs(selection, used)
        revision = self._revision(tree.repository, tree.commit, inputs, selection)
        return Version(revision, tree.base is not None and self._differs(tree.base, inputs, selection))

    def _inputs(self, selection: Selection, used: frozenset[str]) -> _Inputs:
        files, tree = self.files, self.files.tree
        in_workspace = [
            CONFIG_FILE,
            *(MANIFEST_FILES[audience] for audience in READS[selection.audience]),
            *([ACCESS_FILE] if selection.audience == "internal" else []),
            *(source for path, source in self.sources.items() if path in selection.reasons),
            *(selection.snippet_paths() if files.config.markdown.mkdocs else ()),
        ]
        direct = _Inputs(files, selection.reasons, used, frozenset())
        starts = (*filter(direct.__contains__, tree.symlinks), *filter(None, map(tree.locate, in_workspace)))
        routes = ((*(route := tree.follow(path)).symlinks, route.real or path) for path in starts)
        return replace(direct, others=frozenset(files.symlinks).union(*routes))

    def _revision(self, repository: Repository, start: str, inputs: _Inputs, selection: Selection) -> str | None:
        settings: dict[str, Callable[[bytes | None, bytes | None], bool]] = {
            self.files.tree_path(TYPES_FILE): lambda old, new: self._retypes(
                parse_types(old), parse_types(new), selection
            )
        }
        if self.files.config.markdown.follows_obsidian:
            settings[self.files.tree_path(SETTINGS_FILE)] = lambda old, new: is_strict(old) != is_strict(new)

        def matters(old: str | None, new: str, names: Collection[str]) -> bool:
            paths = {as_path(name): name for name in names}
            if any(path in inputs for path in paths):
                return True
            for path in settings.keys() & paths.keys():
                before, after = (f"{commit}:{paths[path]}" for commit in (old, new))
                blobs = repository.blobs([before, after] if old else [after])
                if settings[path](blobs.get(before), blobs.get(after)):
                    return True
            return False

        return _newest(repository, start, matters)

    def _retypes(self, old: Mapping[str, str], new: Mapping[str, str], selection: Selection) -> bool:
        """Whether a property that the audience sees has another type."""
        names = {name for name in retyped(old, new) if may_show(name, selection.audience, self.files.config.site)}
        return bool(names) and any(fold(name) in names for note in selection.notes for name in note.properties.nodes)

    def _differs(self, base: Tree, inputs: _Inputs, selection: Selection) -> bool:
        entries = self.files.tree.entries
        changed = [path for path, entry in base.entries.items() if entries.get(path) != entry]
        if any(path in inputs for path in (*changed, *(entries.keys() - base.entries.keys()))):
            return True
        if not changed and len(entries) == len(base.entries):
            return False
        try:
            before = VaultFiles(base, self.files.config)
        except Refused:
            return True
        return (
            strict_line_breaks(before) != strict_line_breaks(self.files)
            or self._retypes(property_types(before), property_types(self.files), selection)
            or self._lost(before, changed, selection)
        )

    def _lost(self, before: VaultFiles, changed: list[str], selection: Selection) -> bool:
        """Whether the commit would put something in the snapshot that has since been deleted or vetoed."""
        if not changed:
            return False
        listings = {audience: Listing(listing.manifest, before) for audience, listing in self.listings.items()}
        listed = {path for audience in READS[selection.audience] for path in listings[audience].notes}
        read = read_notes(listed - {*selection.reasons}, before, listings, ReadNotes())
        was = select(selection.audience, before, listings, read, reasons_for(selection.audience, listings, read))
        named = NamedFiles(lambda: selection.notes, selection.audience, self.files.config.site)
        sources = {path for audience in READS[selection.audience] for path in listings[audience].sources}
        markdown = self.files.config.markdown
        for path in sources.intersection(changed) if markdown.mkdocs else ():
            if path not in self.files.tree.entries and (path in named or markdown.append):
                return True
        return bool(was.notes) or any(
            path not in self.files.paths
            and kind(path) != "note"
            and not (was.rules.excludes(path) if is_base(path) else was.rules.attachment_refusal(path))
            and path in named
            for path in filter(None, map(before.vault_path, changed))
        )


def _newest(repository: Repository, start: str, matters: Callable[[str | None, str, list[str]], bool]) -> str | None:
    """As `git log -1 -- FILES` answers, which is too slow with thousands of files."""
    while True:
        with closing(repository.first_parents(start)) as changes:
            hit = next((c for c in changes if matters(next(iter(c.parents), None), c.commit, c.names)), None)
        if hit is None:
            return None
        # A merge that took these files whole from another parent did not make them: that parent's history did.
        same = (p for p in hit.parents[1:] if not matters(p, hit.commit, repository.differences(p, hit.commit)))
        if (parent := next(same, None)) is None:
            return hit.commit
        start = parent
