"""The FTS5 index of a snapshot: derived from it, outside its id, and rebuilt if lost."""

__all__: list[str] = []
