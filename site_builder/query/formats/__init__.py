"""Dates and durations as text, with the tokens of Luxon for Dataview and of Moment for Bases."""

__all__: list[str] = []
