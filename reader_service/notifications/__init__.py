"""Watched pages, and the messages that tell people what waits for them."""

__all__: list[str] = []
