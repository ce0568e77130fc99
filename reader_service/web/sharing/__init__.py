"""The page that a share link shows."""

__all__: list[str] = []
