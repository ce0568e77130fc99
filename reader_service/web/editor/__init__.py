"""The editor's page. The JavaScript beside it is the source of the editor's bundle."""

__all__: list[str] = []
