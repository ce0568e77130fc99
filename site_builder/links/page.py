"""What the HTML and the Markdown of a body share: where a slot leads, and the page's footnotes."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from site_builder.links.figures import Figures, within
from site_builder.links.labels import Labels, title
from site_builder.links.outline import Text
from site_builder.links.page_results import PageResults
from site_builder.links.resolver import Destination, Resolver, ToAttachment, ToDocument, ToRepository
from site_builder.markdown.model import Fragment, Name, Url
from site_builder.neutral import Target


class Page:
    """One pass over a page. It keeps note of what the page uses."""

    def __init__(
        self, resolver: Resolver, results: PageResults, labels: Labels, neutral: Callable[[Target], str]
    ) -> None:
        self.resolver, self.results, self.labels, self._neutral = resolver, results, labels, neutral
        self.attachments: set[str] = set()
        self.titled: set[str] = set()
        """The notes whose title it shows."""
        self.footnotes: list[tuple[Text, Fragment]] = []
        self.figures: Figures = ()
        """Of what is being written."""
        self._numbers: dict[tuple[Text, int], int] = {}

    def url(self, destination: Destination) -> str | None:
        match destination:
            case ToDocument(place=place):
                return self._neutral(Target("document", destination.path, place.anchor if place else ""))
            case ToAttachment(path, fragment):
                self.attachments.add(path)
                return self._neutral(Target("attachment", path, fragment))
            case ToRepository(url):
                return url
        return None

    def attribute(self, text: Text, slot: Url) -> str:
        destination = self.resolver.resolve(text, slot.reference)
        fits = slot.attribute == "href" or isinstance(destination, ToAttachment)
        url = self.url(destination) if fits else None
        if slot.attribute == "srcset":
            return url + slot.after if url else ""
        return f' {slot.attribute}="{url}"' if url else ""

    @contextmanager
    def embedding_in(self, text: Text) -> Iterator[None]:
        outer, self.figures = self.figures, within(self.figures, text)
        yield
        self.figures = outer

    def name(self, text: Text, slot: Name) -> str:
        match self.resolver.shown(text, slot.reference):
            case ToDocument() as document:
                return self.title(document)
            case ToAttachment(path):
                return posixpath.basename(path)
        return f"({self.labels.unavailable})"

    def title(self, document: ToDocument) -> str:
        self.titled.add(document.path)
        return title(document.outline)

    def footnote(self, text: Text, index: int) -> int:
        """Its number on the page, which counts those of embedded notes too."""
        if (text, index) not in self._numbers:
            self.footnotes.append((text, text.parsed.footnotes[index]))
            self._numbers[text, index] = len(self.footnotes)
        return self._numbers[text, index]
