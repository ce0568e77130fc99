"""Shows a note as it would be published, while it is typed. Writes nothing and takes no lock."""

__all__: list[str] = []
