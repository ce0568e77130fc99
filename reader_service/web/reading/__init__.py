"""The pages that show a snapshot: the catalogue, documents and the folder tree."""

__all__: list[str] = []
