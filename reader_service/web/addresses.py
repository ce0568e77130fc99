"""The URLs that only pages need."""

import re
from collections.abc import Mapping
from urllib.parse import quote, urlencode

from reader_service.documents.addresses import PAGES, with_query
from reader_service.documents.view import View
from reader_service.http.access import AnyRequest

LOGIN = "/login"
SINGLE_SIGN_ON = f"{LOGIN}/oidc"
TREE = "/workspace/tree"
GRAPH = "/workspace/graph"
THEME = "/workspace/theme"

# Browsers read a backslash as a slash and skip tabs and line ends, so either could start another host's name.
_LOCAL = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]*")
_PUNCTUATION = "/?#&=%+:@,;"


def address(path: str, view: View, query: Mapping[str, str]) -> str:
    """`with_query` for parameters of any name. Those that are empty are left out."""
    url = with_query(path, view)
    added = urlencode({name: value for name, value in query.items() if value}, quote_via=quote)
    return f"{url}{'&' if '?' in url else '?'}{added}" if added else url


def theme_file_url(path: str) -> str:
    return f"{THEME}/{quote(path)}"


def own_url(request: AnyRequest) -> str:
    """The request's path and query. Litestar's `url` leaves a `#` or a `?` in a note's name unescaped."""
    query = quote(request.scope["query_string"], safe=_PUNCTUATION)
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


def login_url(request: AnyRequest) -> str:
    return f"{LOGIN}?{urlencode({'next': own_url(request)}, safe='/')}"


def local_url(wanted: str) -> str:
    """The catalogue, unless `wanted` is on this service."""
    return quote(wanted, safe=_PUNCTUATION) if _LOCAL.fullmatch(wanted) else PAGES
