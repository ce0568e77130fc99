"""The service that shows snapshots to authorised people and agents."""

__all__: list[str] = []
