"""Turns a workspace into stored snapshots and a site: all of it, or none."""

__all__: list[str] = []
