"""Which paths of a snapshot nobody is shown: those that the newest manifest excludes."""

from collections.abc import Collection
from functools import cached_property

from reader_service.documents.sources import Source
from site_builder.snapshot.model import ANY_DOCUMENT, Document, Snapshot
from site_builder.source.globs import Exclusion


class Withdrawal:
    def __init__(self, newest: Snapshot, files: Collection[str]) -> None:
        """`files` holds the paths of the snapshot that is read, which may be older than `newest`."""
        self._newest, self._exclusion = newest, Exclusion(newest.manifest.exclude, files)
        self._files = files

    def takes_page(self, page: Document | Source) -> bool:
        """Also if it embeds a withdrawn document or queries one, since its body may hold that text."""
        queried = page.queried or ()
        return self.takes(page.path, *page.embeds) or (
            self._takes_any if ANY_DOCUMENT in queried else self.takes(*queried)
        )

    @cached_property
    def _takes_any(self) -> bool:
        return self.takes(*self._files)

    def takes(self, *paths: str) -> bool:
        """Whether any of them is withdrawn."""
        # An exclusion applies to its own manifest only, so a note that the public manifest lists stays readable.
        gone = (path for path in paths if path not in self._newest.documents and path not in self._newest.attachments)
        return any(map(self._exclusion.matches, gone))
