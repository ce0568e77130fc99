"""One piece of MkDocs' syntax a file."""

__all__: list[str] = []
