"""Which notes of one snapshot a scope may read."""

from functools import cache, cached_property

from reader_service.documents.areas import Placement, SnapshotAreas
from reader_service.documents.scope import Scope
from reader_service.documents.sources import Source
from site_builder.areas import may_flow
from site_builder.snapshot.model import ANY_DOCUMENT, Document


class Permissions:
    def __init__(self, scope: Scope, areas: SnapshotAreas) -> None:
        self._areas = areas
        self.is_narrow = scope.is_guest or not scope.reads(areas.all)
        """If not, nothing is hidden."""
        self._reads = cache(lambda placement: scope.reads(placement.areas, public=placement.public))

    def hides(self, path: str) -> bool:
        """Whether or not a note is there."""
        return self.is_narrow and not all(map(self._reads, self._areas.placements(path)))

    def allows(self, page: Document | Source) -> bool:
        return not (self.hides(page.path) or self.shows_hidden(page))

    def shows_hidden(self, page: Document | Source) -> bool:
        """Only an old page can: text flowed into it from a note that has been closed since."""
        if not self.is_narrow:
            return False
        queried = page.queried or ()
        if ANY_DOCUMENT not in queried:
            return any(self.hides(path) for path in (*page.embeds, *queried) if self._areas.pages.get(path))
        host = self._areas.placements(page.path)[0].areas
        return any(source.public or may_flow(source.areas, host) for source in self._hidden)

    @cached_property
    def _hidden(self) -> set[Placement]:
        """Where the hidden notes stood when the snapshot was made."""
        return {self._areas.placements(path)[0] for path in self._areas.pages if self.hides(path)}
