"""The site's search index, as static files. outputs/assets/search-index.js reads them."""

__all__: list[str] = []
