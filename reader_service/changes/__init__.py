"""Works out which bytes of which files a set of drafts changes. Writes nothing."""

__all__: list[str] = []
