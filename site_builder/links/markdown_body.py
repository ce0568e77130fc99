"""Fills the slots of a note's Markdown, so that any reader of standard Markdown can follow it."""

import posixpath
import re
from collections.abc import Iterable
from itertools import accumulate

from site_builder import media
from site_builder.links.figures import becomes_link, exported_picture
from site_builder.links.labels import title
from site_builder.links.outline import Outline, Passage, Text
from site_builder.links.page import Page
from site_builder.links.resolver import ToAttachment, ToDocument, ToRepository, ToView, base_at
from site_builder.markdown.fitting import as_prose, closed, is_paragraph, one_line, without_bars
from site_builder.markdown.model import Drawing, Embed, FootnoteMark, Link, Name, Notice, Query, Quote, Template, Url
from site_builder.markdown.render.templates import quoted
from site_builder.neutral import Target

_CONTAINER_MARKS = re.compile(r"(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t])*")
_OPEN_MARKUP = re.compile(r"(?:[-+*.)][ \t]+\[.\][ \t]+|(?<!\S)[*_=~]{1,5})\Z")
_LABEL_SYNTAX = re.compile(r"[\\\[\]|*`<]")
_BLANK = " \t>"


def neutral(target: Target) -> str:
    """Markdown has no anchor for a block, so a link to one leads to its note."""
    to_block = target.kind == "document" and target.fragment.startswith("^")
    return (target._replace(fragment="") if to_block else target).for_markdown()


class MarkdownBody:
    def __init__(self, outline: Outline, page: Page) -> None:
        self._outline, self._page = outline, page

    def write(self) -> tuple[str, list[int]]:
        """The Markdown, and the offset of each of the outline's passages in it, then of their end."""
        pieces = self._pieces(self._outline.passages)
        return "".join(pieces) + self._footnotes(), [0, *accumulate(map(len, pieces))]

    def _pieces(self, passages: Iterable[Passage]) -> list[str]:
        pieces: list[str] = []
        previous = None
        for text, content in passages:
            if previous not in (None, text) and pieces[-1].strip():
                pieces[-1] = closed(pieces[-1]).rstrip("\n") + "\n\n"
            pieces.append(self._fill(text, content.markdown))
            previous = text
        return [*pieces[:-1], *map(closed, pieces[-1:])]

    def _fill(self, text: Text, template: Template) -> str:
        if len(template) == 1 and type(only := template[0]) is str:
            return only
        out: list[str] = []
        after_note: str | None = None
        quotes: list[int] = []
        for part in template:
            written, indent = "", None
            match part:
                case str():
                    written = part
                case Link():
                    written = self._link(text, part)
                    if written[:1] != "[" and (prose := as_prose(written)) != written and _starts_line(out):
                        written = prose
                case Url():
                    written = self._page.attribute(text, part)
                case Quote(starts=True):
                    quotes.append(len(out) + (after_note is not None))
                case Quote() if quotes:
                    start = quotes.pop()
                    out[start:] = [quoted("".join(out[start:]), part.indent or "", part.width)]
                    out.insert(start, _gap_after(_last_lines(out[:start]), part.indent or ""))
                    after_note = part.indent or ""
                    continue
                case FootnoteMark(index):
                    written = f"[^{self._page.footnote(text, index)}]"
                case Query():
                    written = self._page.results.of_query(text, part).markdown
                    if part.is_block and part.indent is not None:
                        indent = part.indent
                    elif (prose := as_prose(written)) != written and _starts_line(out):
                        written = prose
                    elif part.indent is None:
                        written = without_bars(written)
                case Name():
                    written = _escaped(self._page.name(text, part))
                case Notice(kind):
                    written = f"({self._page.labels.notices[kind]})"
                case Drawing():
                    written = self._drawing(text, part)
                case Embed():
                    with self._page.embedding_in(text):
                        written, is_note = self._embed(text, part)
                    if is_note and part.indent is not None:
                        if _continues_markup(out) and is_paragraph(written):
                            written = _indented(written, part.indent)
                        else:
                            indent = part.indent
            if after_note is not None:
                out.append(_gap_before(written, after_note))
                written = written.lstrip(" \t")
            if indent is not None:
                written = _gap_after(_last_lines(out), indent) + _indented(written, indent)
            out.append(written)
            after_note = indent
        return "".join(out)

    def _link(self, text: Text, link: Link) -> str:
        label = self._fill(text, link.label)
        url = self._page.url(self._page.resolver.resolve(text, link.reference))
        return _link(label, url, link.title) if url else label

    def _embed(self, text: Text, embed: Embed) -> tuple[str, bool]:
        """What stands for it, and whether that is a note's blocks."""
        page = self._page
        destination = page.resolver.shown(text, embed.reference)
        match destination:
            case _ if base := base_at(destination):
                blocks = page.results.of_base(text, embed.reference, base).markdown
                return (blocks if embed.indent is not None else one_line(blocks)), True
            case ToDocument() if becomes_link(destination, page.figures):
                return _link(_escaped(title(destination.outline)), page.url(destination), ""), False
            case ToDocument(place=place) if place and place.passages is not None:
                blocks = "".join(self._pieces(place.passages)).strip("\n") or _escaped(title(destination.outline))
                return (blocks if embed.indent is not None else one_line(blocks)), True
            case ToAttachment(path):
                mark = "!" if media.kind(path) == "image" else ""
                label = _escaped(embed.alt or posixpath.basename(path))
                return mark + _link(label, page.url(destination), embed.title), False
            case ToRepository(url):
                return _link(_escaped(embed.alt or embed.reference.target), url, embed.title), False
            case ToView("Base" as name):
                return f"({page.labels.view.format(name)})", False
            case ToView(name):
                return f"({page.labels.unlisted.format(name)})", False
        return f"({page.labels.unavailable})", False

    def _drawing(self, text: Text, drawing: Drawing) -> str:
        picture, label = exported_picture(text, drawing, self._page.resolver), self._page.labels.drawing
        shown = f"![{label}]({self._page.url(picture)})" if picture else f"({label})"
        return f"{shown}\n\n{self._fill(text, drawing.content)}".rstrip()

    def _footnotes(self) -> str:
        # A footnote can cite another, so the list grows while it is read.
        definitions = [
            f"[^{number}]: {_indented(self._fill(text, content.markdown).strip(), '    ')}\n"
            for number, (text, content) in enumerate(self._page.footnotes, 1)
        ]
        return "\n\n" + "".join(definitions) if definitions else ""


def _escaped(label: str) -> str:
    return _LABEL_SYNTAX.sub(lambda mark: "\\" + mark[0], label)


def _link(label: str, url: str | None, tooltip: str) -> str:
    if not tooltip:
        return f"[{label}]({url})"
    quoted = re.sub(r'([\\"|])', r"\\\1", tooltip)
    return f'[{label}]({url} "{quoted}")'


def _indented(blocks: str, indent: str) -> str:
    first, *rest = blocks.split("\n")
    return "\n".join([first, *(indent + line if line else indent.rstrip() for line in rest)])


def _last_lines(written: list[str]) -> list[str]:
    """The line being written and, if there is one, the line above."""
    tail = ""
    for part in reversed(written):
        tail = part + tail
        if tail.count("\n") >= 2:
            break
    return tail.rsplit("\n", 2)[-2:]


def _starts_line(written: list[str]) -> bool:
    return _CONTAINER_MARKS.fullmatch(_last_lines(written)[-1]) is not None


def _continues_markup(written: list[str]) -> bool:
    """After a task box or the opening of an emphasis, a new block would leave those marks stranded."""
    return not _starts_line(written) and _OPEN_MARKUP.search(_last_lines(written)[-1]) is not None


def _gap_after(lines: list[str], indent: str) -> str:
    """What keeps an embedded note's blocks apart from the text before them."""
    if not _CONTAINER_MARKS.fullmatch(lines[-1]):
        return f"\n{indent.rstrip()}\n{indent}"
    continues_paragraph = len(lines) > 1 and lines[0].strip(_BLANK) and not lines[-1].strip(_BLANK)
    return f"\n{indent}" if continues_paragraph else ""


def _gap_before(following: str, indent: str) -> str:
    """What keeps them apart from the text after them."""
    rest_of_line, newline, below = following.partition("\n")
    if rest_of_line.strip() or not newline:
        return f"\n{indent.rstrip()}\n{indent}"
    return f"\n{indent.rstrip()}" if not below or below.partition("\n")[0].strip(_BLANK) else ""
