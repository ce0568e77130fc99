"""The syntax of Python-Markdown and Material for MkDocs, as further rules of the same parser."""

__all__: list[str] = []
