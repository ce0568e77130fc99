"""What a search finds."""

from msgspec import Struct


class Hit(Struct, frozen=True):
    """One document, at its best section."""

    path: str
    title: str
    anchor: str
    """Empty, as is `heading`, for the text above the first heading."""
    heading: str
    snippet: str
    """HTML: escaped text, with what matched in `<mark>`."""
    matched: tuple[str, ...] = ()
    """The words to highlight on its page, folded, with their completions and corrections."""
