"""The query language of the Dataview plugin."""

__all__: list[str] = []
