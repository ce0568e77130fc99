"""The site's search index, which Pagefind makes and reads."""

__all__: list[str] = []
