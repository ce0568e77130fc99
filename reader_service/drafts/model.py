"""A draft belongs to one user and one path."""

from typing import Literal

from msgspec import Struct

Review = Literal["", "submitted", "returned"]


class Draft(Struct, frozen=True, kw_only=True):
    """A pending operation stores its drafts in this form, so a new field needs a default."""

    user_id: str
    path: str
    """The note's vault path. For a pointer page, the draft is of the file that it points at."""
    revision: int
    """Never used twice for a user and path, so a forgotten tab cannot overwrite a later draft."""
    data: bytes
    """The file as it will be committed: in its own encoding and line ends."""
    source_sha256: str | None
    """Of the version that the author began from. None for a new note."""
    base: bytes | None
    """That version, if the service could find it."""
    deletes: bool = False
    renamed_to: str | None = None
    supersedes: str | None = None
    """The decision that this note replaces."""
    review: Review = ""
    review_note: str = ""
    """From the author when submitted, from the publisher when returned."""
    publishing: str | None = None
    """The pending operation that has taken it. Nobody else may publish, return or discard it meanwhile."""
    updated_at: float = 0

    @property
    def paths(self) -> list[str]:
        """Of each note that publishing it writes."""
        return [path for path in (self.path, self.renamed_to, self.supersedes) if path]


class Upload(Struct, frozen=True):
    """An attachment that is not committed yet. It goes out with the first of its user's drafts that uses it."""

    user_id: str
    path: str
    """The vault path that it will have."""
    sha256: str
    size: int
