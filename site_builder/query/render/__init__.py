"""Writes the result of a query, in either language, as HTML and as Markdown."""

__all__: list[str] = []
