"""The public site and the exports for AI. Reads snapshots, never the vault."""

__all__: list[str] = []
