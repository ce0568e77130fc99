"""What a request may read."""

from collections.abc import Collection
from dataclasses import dataclass

from reader_service.errors import ServiceError
from site_builder.areas import Area, Reader


@dataclass(frozen=True)
class Scope:
    """The gate sets one for each request. Each method takes all the areas that one note is in."""

    reader: Reader | None
    """None only in `EVERYTHING`."""

    @classmethod
    def of(cls, reader: Reader | None) -> "Scope":
        """Of a user, who has no reader if they read nothing."""
        if reader is None:
            raise ServiceError("forbidden", "This needs the grant `read`. Ask an operator for it.", grant="read")
        return cls(reader)

    @property
    def is_guest(self) -> bool:
        return self.reader is not None and self.reader.is_guest

    def reads(self, areas: Collection[Area], *, public: bool = False) -> bool:
        return self.reader is None or self.reader.reads(areas, public=public)

    def writes(self, areas: Collection[Area]) -> bool:
        return self.reader is None or self.reader.writes(areas)


EVERYTHING = Scope(None)
"""For commands, since whoever runs them can read the server's files."""
