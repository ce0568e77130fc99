"""Says which commit a snapshot comes from, judging by that snapshot's own inputs alone."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass

from site_builder.diagnostics import Refused
from site_builder.media import kind
from site_builder.source.config import CONFIG_FILE
from site_builder.source.files import VaultFiles
from site_builder.source.listing import Listing
from site_builder.source.manifest import MANIFEST_FILES
from site_builder.source.model import Audience, Selection, Version
from site_builder.source.names import as_path
from site_builder.source.notes import read_notes
from site_builder.source.obsidian import SETTINGS_FILE, is_strict, strict_line_breaks
from site_builder.source.repository import Repository
from site_builder.source.selection import READS, NamedFiles, select
from site_builder.source.tree import Tree


@dataclass(frozen=True)
class Versions:
    files: VaultFiles
    listings: Mapping[Audience, Listing]

    def __call__(self, selection: Selection, attachments: frozenset[str]) -> Version:
        tree = self.files.tree
        if tree.repository is None or tree.commit is None:
            return Version(None, working_draft=True)
        inputs = set(self._inputs(selection, attachments))
        revision = self._revision(tree.repository, tree.commit, inputs)
        return Version(revision, tree.base is not None and self._differs(tree.base, inputs, selection))

    def _inputs(self, selection: Selection, attachments: frozenset[str]) -> Iterator[str]:
        """Tree paths, with every symbolic link on the way to them."""
        files = self.files
        in_vault = [*(note.path for note in selection.notes), *attachments]
        in_workspace = [
            CONFIG_FILE,
            *(MANIFEST_FILES[audience] for audience in READS[selection.audience]),
            *(note.pointed.path for note in selection.notes if note.pointed),
        ]
        yield from files.symlinks
        for path in filter(None, (*map(files.tree_path, in_vault), *map(files.tree.locate, in_workspace))):
            route = files.tree.follow(path)
            yield from (*route.symlinks, route.real or path)

    def _revision(self, repository: Repository, start: str, inputs: set[str]) -> str | None:
        settings = (
            self.files.tree_path(SETTINGS_FILE) if self.files.config.markdown.strict_line_breaks is None else None
        )

        def matters(old: str | None, new: str, names: Collection[str]) -> bool:
            paths = {as_path(name): name for name in names}
            if not inputs.isdisjoint(paths):
                return True
            if settings not in paths:
                return False
            before, after = (f"{commit}:{paths[settings]}" for commit in (old, new))
            blobs = repository.blobs([before, after] if old else [after])
            return is_strict(blobs.get(before)) != is_strict(blobs.get(after))

        return _newest(repository, start, matters)

    def _differs(self, base: Tree, inputs: set[str], selection: Selection) -> bool:
        entries = self.files.tree.entries
        if any(entries.get(path) != base.entries.get(path) for path in inputs):
            return True
        changed = [path for path, entry in base.entries.items() if entries.get(path) != entry]
        if not changed and len(entries) == len(base.entries):
            return False
        try:
            before = VaultFiles(base, self.files.config)
        except Refused:
            return True
        return strict_line_breaks(before) != strict_line_breaks(self.files) or self._lost(before, changed, selection)

    def _lost(self, before: VaultFiles, changed: list[str], selection: Selection) -> bool:
        """Whether the commit would put something in the snapshot that has since been deleted or vetoed."""
        if not changed:
            return False
        listings = {audience: Listing(listing.manifest, before) for audience, listing in self.listings.items()}
        listed = {path for audience in READS[selection.audience] for path in listings[audience].notes}
        was = select(selection.audience, before, listings, read_notes(listed - {*selection.reasons}, before, listings))
        named = NamedFiles(selection.notes)
        return bool(was.notes) or any(
            path not in self.files.paths
            and kind(path) != "note"
            and not was.rules.attachment_refusal(path)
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
