"""Runs Bases and Dataview queries over the facts of one audience."""

__all__: list[str] = []
