"""Obsidian's Markdown as markdown-it rules. Sees one text at a time, and no other file."""

__all__: list[str] = []
