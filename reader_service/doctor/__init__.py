"""Looks at an installation and says how to mend it. It writes nothing and prints no secret."""

__all__: list[str] = []
