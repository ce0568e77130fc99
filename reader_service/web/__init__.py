"""The reader's pages."""

__all__: list[str] = []
