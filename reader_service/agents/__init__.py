"""What only agents use: the MCP tools, plain-text pages, and finding citations in source files."""

__all__: list[str] = []
