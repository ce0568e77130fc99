"""Takes a site's folder from one snapshot to the next in one step, at a cost that follows their difference."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from msgspec.structs import replace

from site_builder.building.listing import Listing
from site_builder.building.mirror import Mirror, link_or_copy
from site_builder.building.replaceable import require_replaceable
from site_builder.building.staging import Staging
from site_builder.building.twin import Twin
from site_builder.cores import usable_cores
from site_builder.outputs.folders import Difference, Folders, open_folder
from site_builder.outputs.ledger import Stamp, load_ledger, save_ledger
from site_builder.outputs.site import SiteWriter, explained
from site_builder.outputs.site_files import SiteFiles
from site_builder.progress import Progress
from site_builder.source.files import SITE_MARK
from site_builder.workspace import Workspace

_MARK_TEXT = b"Pressmark made this folder, and replaces all of it at the next build.\n"
_NEW_FILES_FOR_A_PROCESS = 600
"""With fewer, the index is made sooner than a process starts."""


class SiteUpdate:
    """Its steps are in their order. Until `swapped`, and if that fails, the site is as it was."""

    def __init__(
        self, stack: ExitStack, workspace: Workspace, site: Listing, files: SiteFiles, *, ledger: str, keeps_twin: bool
    ) -> None:
        """`stack` clears up after it, and `ledger` names a file in the cache."""
        self._workspace, self._site, cache = workspace, site, workspace.cache_folder()
        if cache:
            with suppress(OSError):
                cache.mkdir(exist_ok=True)
        self._staging = staging = stack.enter_context(Staging(site.root))
        self._started = self._ready = staging.now()
        self._folder_mode = open_folder(str(staging.folder))
        self._ledger = cache and cache / ledger
        self._twin = Twin(cache, site.root) if cache and keeps_twin else None
        self._difference = difference = Difference(staging.folder, site.root, load_ledger(self._ledger))
        self._writer = SiteWriter(files, difference, cache)
        self._linked: set[str] = set()
        """The files whose stamps a new link has moved."""
        self._is_current = False
        self._indexed: Callable[[], bool] = lambda: False
        if len(files.names - difference.known.keys()) >= _NEW_FILES_FOR_A_PROCESS and usable_cores() > 1:
            from site_builder.building.index_worker import indexing

            self._indexed = stack.enter_context(indexing(files, difference, cache, staging.scratch("order")))

    def write_pages(self, progress: Progress) -> None:
        self._writer.write_pages(progress)

    def complete(self, progress: Progress) -> None:
        """Adds the search index, and then the files that have not changed."""
        if not self._indexed():
            self._writer.write_search_index(progress)
        difference = self._difference
        with explained():
            difference.put(SITE_MARK, _MARK_TEXT, difference.earlier(SITE_MARK))
            self._mirror = Mirror(difference.entries, self._folder_mode)
            self._is_current = not difference.written and self._mirror.matches(self._site)
            if not self._is_current:
                self._assemble()
            # Checked again, since someone may have filled it meanwhile.
            require_replaceable(self._workspace, self._site.root, self._site)
            self._ready = self._staging.now()

    @contextmanager
    def swapped(self) -> Iterator[None]:
        """Swaps the new site in, and out again if the block fails."""
        with ExitStack() as stack:
            if not self._is_current:
                stack.enter_context(self._staging.swapped())
            yield

    def settle(self) -> None:
        """Leaves what makes the next update quick, and nothing else of the old site. No fault here is a failure."""
        if self._twin and not self._is_current:
            self._keep_twin(self._twin)
        self._staging.clear()
        with suppress(OSError):
            self._stamp()
            save_ledger(self._ledger, self._difference.entries)
        self._staging.discard()

    def _assemble(self) -> None:
        difference, staging = self._difference, self._staging
        kept = difference.entries.keys() - difference.written
        if kept and not (self._twin and self._patch_twin(self._twin)):
            folders = Folders(staging.folder)
            for name in kept:
                with suppress(FileExistsError):  # Under another spelling, and so with the same content.
                    link_or_copy(f"{self._site.root}/{name}", folders.path_for(name))
            self._linked |= kept

    def _patch_twin(self, twin: Twin) -> bool:
        """If it can, puts the twin in place of the folder of changed files."""
        changed, spare = self._staging.folder, self._staging.scratch("twin")

        def place(name: str, path: str) -> None:
            self._linked.add(name)
            link_or_copy(f"{changed if name in self._difference.written else self._site.root}/{name}", path)

        if not twin.move_to(spare):
            return False
        try:
            self._mirror.patch(Listing(spare), spare, place)
        except OSError:
            return False
        changed.rename(self._staging.scratch("changed"))
        spare.rename(changed)
        return True

    def _keep_twin(self, twin: Twin) -> None:
        def place(name: str, path: str) -> None:
            self._linked.add(name)
            os.link(f"{self._site.root}/{name}", path)

        twin.discard()  # One that was not used holds what has been withdrawn.
        # A build that shares nothing with an earlier one may be the only one here, so it does not pay for a twin.
        if not self._difference.entries.keys() <= self._difference.written:
            with suppress(OSError):
                self._mirror.patch(self._site, self._staging.folder, place)
                twin.replace_with(self._staging.folder)

    def _stamp(self) -> None:
        """A new stamp is kept only if no later change could leave it the same: the clock must have passed its times."""
        difference, now = self._difference, self._staging.now()
        for name, entry in difference.entries.items():
            seen, known = entry.stamp, difference.known.get(name)
            if seen and (name in self._linked or not known or seen is not known.stamp):
                stamp = Stamp.of(f"{self._site.root}/{name}")
                exposed = self._ready if name in difference.written else self._started
                is_same = stamp and stamp == replace(seen, changed=stamp.changed)
                entry.stamp = stamp if stamp and is_same and stamp.modified < exposed and stamp.changed < now else None
