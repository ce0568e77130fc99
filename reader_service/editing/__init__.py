"""What the editor's views ask while a note is typed: its blocks, and links to complete. Writes nothing."""

__all__: list[str] = []
