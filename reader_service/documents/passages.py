"""What a reader sees of a document, or of the part of it that an anchor names. Links are still in neutral form."""

import re
from html.parser import HTMLParser

from reader_service.documents.view import View
from site_builder.neutral import SCHEME
from site_builder.snapshot.model import Document, Section

_MARK = re.compile(r"\[\^(\d+)\]")
_DEFINITION = re.compile(r"^\[\^(\d+)\]: ", re.MULTILINE)
_VOID_TAGS = frozenset({"br", "col", "hr", "img", "input", "source", "track", "wbr"})


def anchors(document: Document) -> list[str]:
    return [*(section.anchor for section in document.sections), *(block.anchor for block in document.blocks)]


def section_at(document: Document, anchor: str) -> Section | None:
    return next((section for section in document.sections if section.anchor == anchor), None)


class Passages:
    def __init__(self, view: View, document: Document) -> None:
        self._view, self.document = view, document
        self._markdown = view.markdown_parts(document)
        # Footnote definitions come after the last section. They are split off only to be added to a section.
        end = max((section.markdown[1] for section in document.sections), default=None)
        parts = [] if end is None else _DEFINITION.split(self._markdown(slice(end, None)))
        self._footnotes = dict(zip(parts[1::2], parts[2::2], strict=True))

    def text(self, anchor: str) -> str:
        """The anchor is one of the document's, or empty for all of it."""
        if not anchor:
            return self._markdown(slice(None))
        if section := section_at(self.document, anchor):
            return self._with_footnotes(self._markdown(slice(*section.markdown)))
        return _ElementText(anchor).of(self._view.html(self.document))

    def _with_footnotes(self, text: str) -> str:
        """Numbered from 1, so that a footnote added elsewhere in the note does not change the section."""
        cited: list[str] = []

        def renumber(mark: re.Match[str]) -> str:
            if mark[1] not in self._footnotes:
                return mark[0]
            if mark[1] not in cited:
                cited.append(mark[1])
            return f"[^{cited.index(mark[1]) + 1}]"

        text = _MARK.sub(renumber, text)
        # A footnote can cite another, so the list grows while it is read.
        notes = [f"[^{n}]: {_MARK.sub(renumber, self._footnotes[name])}" for n, name in enumerate(cited, 1)]
        return f"{text.rstrip()}\n\n{''.join(notes)}" if notes else text


class _ElementText(HTMLParser):
    """A snapshot has no Markdown offsets for a block, so its text is taken from the HTML, with links and ticks."""

    def __init__(self, element_id: str) -> None:
        super().__init__()
        self._id, self._text = element_id, list[str]()
        self._closers: list[str] = []
        """The closing Markdown of each open element, outermost first."""

    def of(self, html: str) -> str:
        self.feed(html)
        return re.sub(r"\n\s*\n", "\n", "".join(self._text)).strip() + "\n"

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._closers or ("id", self._id) in attrs:
            opener, closer = _marks(tag, dict(attrs))
            self._text.append(opener + closer if tag in _VOID_TAGS else opener)
            if tag not in _VOID_TAGS:
                self._closers.append(closer)

    def handle_endtag(self, tag: str) -> None:
        if self._closers and tag not in _VOID_TAGS:
            self._text.append(self._closers.pop())

    def handle_data(self, data: str) -> None:
        if self._closers:
            self._text.append(data)


def _marks(tag: str, attributes: dict[str, str | None]) -> tuple[str, str]:
    """The Markdown before and after an element's text."""
    if tag in ("del", "s"):
        return "~~", "~~"
    if tag == "input":
        return "[x] " if "checked" in attributes else "[ ] ", ""
    url = attributes.get("href") or attributes.get("src") or "#"
    if url.startswith("#"):
        return "", ""
    target = f"\0{url}\0" if url.startswith(f"{SCHEME}:") else url
    return f"![{attributes.get('alt') or ''}" if tag == "img" else "[", f"]({target})"
