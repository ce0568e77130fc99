"""Vault to snapshot to site: read, select, parse, resolve, validate, snapshot, emit."""

__all__: list[str] = []
