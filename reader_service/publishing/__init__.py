"""The isolated working copy, and the one way in which a commit becomes what readers see."""

__all__: list[str] = []
