"""Imports a MkDocs project's mkdocs.yml. It runs nothing that the file names, and does not import MkDocs."""

__all__: list[str] = []
