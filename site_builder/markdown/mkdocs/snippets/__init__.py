"""The text that a snippet brings. The files come with the note's body, already checked against its audience."""

__all__: list[str] = []
