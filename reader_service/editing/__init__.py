"""What the editor's views ask while a note is typed: its blocks, links to complete, and merges. Writes nothing."""

__all__: list[str] = []
