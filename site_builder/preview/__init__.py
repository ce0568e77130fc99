"""The public site on loopback, rebuilt at every save."""

__all__: list[str] = []
