"""Each user's unpublished work. It needs the database and the snapshots, never the working copy."""

__all__: list[str] = []
