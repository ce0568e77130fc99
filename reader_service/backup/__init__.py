"""Backups, and moving the state to another database or store."""

__all__: list[str] = []
