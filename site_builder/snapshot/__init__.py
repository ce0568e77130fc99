"""Immutable, hash-identified snapshots and their store."""

__all__: list[str] = []
