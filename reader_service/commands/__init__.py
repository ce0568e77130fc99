"""The commands that the service adds to `pressmark`."""

__all__: list[str] = []
