"""The service's own git clone: its commits, its files, and the edits that Obsidian has made in it."""

__all__: list[str] = []
