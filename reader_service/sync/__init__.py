"""Exchanges commits between the working copy and upstream, and publishes what arrives."""

__all__: list[str] = []
