"""Publishes a change to the access file that an admin made on the web."""

__all__: list[str] = []
