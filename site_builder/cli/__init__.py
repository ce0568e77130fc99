"""The pressmark command."""

__all__: list[str] = []
