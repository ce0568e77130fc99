"""Share links: one page, shown with no sign-in."""

__all__: list[str] = []
