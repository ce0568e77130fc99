"""The list of documents: filtered, searched and in pages."""

from functools import partial
from math import ceil
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import asdict

from reader_service.documents.addresses import PAGES
from reader_service.documents.catalogue import matching
from reader_service.documents.library import Library
from reader_service.documents.view import View
from reader_service.web.addresses import address
from reader_service.web.reading.filters import Filters
from reader_service.web.reading.sidebar import Sidebars
from reader_service.web.rendering import Page, Renderer
from site_builder.neutral import Target
from site_builder.outputs.surroundings import surroundings
from site_builder.snapshot.model import Document
from site_builder.snapshot.search.model import Hit

_PAGE_SIZE = 50
_MOST_HITS = 100


class Selection(Struct, frozen=True):
    """Each field is a query parameter of the same name."""

    q: str
    type: str
    status: str
    tag: str
    folder: str
    links_to: str

    def documents(self, view: View) -> list[Document]:
        return [
            document
            for document in matching(view, self.type, self.status, self.tag)
            if (not self.folder or document.path.startswith(f"{self.folder}/"))
            and (not self.links_to or self.links_to in document.links)
        ]


class CataloguePages:
    def __init__(self, library: Library, renderer: Renderer, sidebars: Sidebars) -> None:
        self._library, self._renderer, self._sidebars = library, renderer, sidebars

    def render(self, language: str, view: View, filters: Filters, selection: Selection, number: int) -> Page:
        """A number past the end gives the last page."""
        documents, hits = selection.documents(view), {}
        if selection.q:
            found = self._library.search(view, selection.q, {each.path for each in documents}, _MOST_HITS, syntax=True)
            hits = {hit.path: hit for hit in found}
            documents = view.among(hits)
        last = max(1, ceil(len(documents) / _PAGE_SIZE))
        number = min(number, last)
        words = self._renderer.words(language)
        title = words.search_results if selection.q else selection.folder.rpartition("/")[2] or words.documents
        main = self._renderer.part(
            language,
            "catalogue",
            view=view,
            title=title,
            selection=selection,
            narrowed=any(asdict(selection).values()),
            choices=filters.choices,
            documents=documents[(number - 1) * _PAGE_SIZE : number * _PAGE_SIZE],
            hits=hits,
            hit_url=partial(_hit_url, view),
            total=len(documents),
            capped=len(hits) == _MOST_HITS,
            number=number,
            last=last,
            url_of_page=lambda other: address(PAGES, view, {**asdict(selection), "page": str(other)}),
        )
        return Page(title, main, surroundings(self._sidebars.of(language, view), selection.folder, None, ()))


def _hit_url(view: View, hit: Hit) -> str:
    """search-box.js highlights the words that it names."""
    url = address(f"{PAGES}/{quote(hit.path)}", view, {"highlight": "|".join(hit.matched)})
    return url + Target("document", hit.path, hit.anchor).hash
