"""What a request may read."""

from collections.abc import Collection
from dataclasses import dataclass

from site_builder.areas import Area, Reader


@dataclass(frozen=True)
class Scope:
    """The gate sets one for each request. Each method takes all the areas that one note is in."""

    reader: Reader | None

    @property
    def is_guest(self) -> bool:
        return self.reader is not None and self.reader.is_guest

    def reads(self, areas: Collection[Area], *, public: bool = False) -> bool:
        return self.reader is None or self.reader.reads(areas, public=public)

    def writes(self, areas: Collection[Area]) -> bool:
        return self.reader is None or self.reader.writes(areas)

    def require_everything(self) -> None:
        """TEMPORARY: goes once its last caller is cut to the scope."""


EVERYTHING = Scope(None)
"""For commands, since whoever runs them can read the server's files."""
