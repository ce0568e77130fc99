"""What helps an author with a workspace: setting it up, seeing what is public, keeping its index."""

__all__: list[str] = []
