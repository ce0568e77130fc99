"""Reads published snapshots. Other packages get their content only through a `Library` and a `Scope`."""

__all__: list[str] = []
