"""Reading published snapshots."""

__all__: list[str] = []
