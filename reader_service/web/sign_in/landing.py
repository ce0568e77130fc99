"""Where someone goes after signing in."""

from reader_service.documents.addresses import PAGES
from reader_service.identity.model import Visitor
from reader_service.web.addresses import local_url

PEOPLE = "/workspace/people"


def landing(visitor: Visitor, wanted: str) -> str:
    """An admin who reads nothing would be refused by the catalogue, which is everyone else's first page."""
    url = local_url(wanted)
    is_home = url in ("/", "/workspace", PAGES)
    return PEOPLE if is_home and visitor.may("admin") and not visitor.may("read") else url
