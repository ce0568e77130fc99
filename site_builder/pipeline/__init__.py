"""Runs the stages from a vault as read to its two snapshots."""

__all__: list[str] = []
