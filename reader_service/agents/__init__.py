"""Answers for agents and scripts: the same over the API, MCP and the command line."""

__all__: list[str] = []
