"""Fills the slots of a note's HTML."""

import posixpath
import re
from collections.abc import Sequence
from html import escape

from site_builder import media
from site_builder.forms import DRAWINGS
from site_builder.links.figures import becomes_link, exported_picture
from site_builder.links.outline import Outline, Passage, Text, claim
from site_builder.links.page import Page
from site_builder.links.resolver import ToAttachment, ToDocument, ToRepository, ToView, base_at
from site_builder.markdown.model import Drawing, Embed, FootnoteMark, Id, Link, Name, Notice, Query, Tag, Template, Url
from site_builder.markdown.sanitiser import last_gate
from site_builder.neutral import Target
from site_builder.query.render.blocks import Rendered

_PARAGRAPH_TAG = re.compile(r"<(/?)p[ >]")
_SPLIT = "\0"
"""Marks where an embedded note cuts a paragraph in two, until the halves are tidied."""
_BEFORE_SPLIT = re.compile(rf"(?:<br ?/?>\n?)?{_SPLIT}</p>")
_AFTER_SPLIT = re.compile(rf"<p>{_SPLIT}\s*(?:<br ?/?>\n?)?")
_EMPTY_PARAGRAPH = re.compile(r"<p>\s*</p>")
_PDF_HEIGHT = re.compile(r"(?:^|[&#])height=(\d{1,5})")


class HtmlBody:
    def __init__(self, outline: Outline, page: Page) -> None:
        self._outline, self._page = outline, page
        self._ids = set(outline.ids)
        self._serial = 0
        self._embedded_ids: dict[tuple[Text, str], str] = {}
        self._footnote_ids: dict[int, tuple[str, str]] = {}
        self.embeds: set[str] = set()

    def write(self) -> str:
        body = self._passages(self._outline.passages, embedded=False)
        return last_gate(body + self._footnotes())

    def _passages(self, passages: Sequence[Passage], *, embedded: bool) -> str:
        # An included note counts as embedded: if it is withdrawn, so are the versions of this page that show it.
        for text in {passage.text for passage in passages}:
            self.embeds.update(snippet.note for snippet in text.file.snippets if snippet.note)
        return "".join([self._fill(text, content.html, embedded=embedded) for text, content in passages])

    def _fill(self, text: Text, template: Template, *, embedded: bool, in_link: bool = False) -> str:
        if len(template) == 1 and type(only := template[0]) is str:
            return only
        out: list[str] = []
        split = False
        for part in template:
            match part:
                case str():
                    out.append(part)
                case Link():
                    out.append(self._link(text, part, embedded))
                case Id():
                    out.append(escape(self._embedded_id(text, part) if embedded else text.anchor(part.name)))
                case Tag(name):
                    out.append(f'<a class="tag" href="{Target("tag", name).for_html()}">#{escape(name)}</a>')
                case Url():
                    out.append(self._page.attribute(text, part))
                case FootnoteMark(index):
                    out.append(self._footnote_mark(self._page.footnote(text, index)))
                case Query():
                    out.append(self._result(self._page.results.of_query(text, part)))
                case Name():
                    out.append(escape(self._page.name(text, part)))
                case Notice(kind):
                    out.append(_placeholder(self._page.labels.notices[kind]))
                case Drawing():
                    out.append(self._drawing(text, part, embedded))
                case Embed():
                    with self._page.embedding_in(text):
                        html = self._embed(text, part, in_link)
                    if html.startswith("<div") and _in_paragraph(out):
                        html, split = f"{_SPLIT}</p>{html}<p>{_SPLIT}", True
                    out.append(html)
        html = "".join(out)
        return _EMPTY_PARAGRAPH.sub("", _BEFORE_SPLIT.sub("</p>", _AFTER_SPLIT.sub("<p>", html))) if split else html

    def _result(self, rendered: Rendered) -> str:
        self._page.results.count(rendered)
        return rendered.html

    def _embedded_id(self, text: Text, slot: Id) -> str:
        """Each embed of a text has ids of its own."""
        if not (slot.is_mention and (text, slot.name) in self._embedded_ids):
            self._serial += 1
            self._embedded_ids[text, slot.name] = claim(f"embed:{slot.name}:{self._serial}", self._ids)
        return self._embedded_ids[text, slot.name]

    def _link(self, text: Text, link: Link, embedded: bool) -> str:
        label = self._fill(text, link.label, embedded=embedded, in_link=True)
        destination = self._page.resolver.resolve(text, link.reference)
        if (url := self._page.url(destination)) is None:
            return f'<span class="broken-link">{label}</span>'
        kind = "external-link" if type(destination) is ToRepository else "internal-link"
        tooltip = _attributes(title=link.title) if link.title else ""
        return f'<a href="{escape(url)}"{link.attributes}{tooltip} class="{kind}">{label}</a>'

    def _embed(self, text: Text, embed: Embed, in_link: bool) -> str:
        page = self._page
        destination = page.resolver.shown(text, embed.reference)
        match destination:
            case ToDocument() if in_link:
                return escape(embed.alt or page.title(destination))
            case _ if base := base_at(destination):
                return self._result(page.results.of_base(text, embed.reference, base))
            case ToDocument() if becomes_link(destination, page.figures):
                link = _attributes(href=page.url(destination))
                return f'<a class="internal-link"{link}>{escape(page.title(destination))}</a>'
            case ToDocument(place=place) if place and place.passages is not None:
                return self._note(destination, place.passages, embed, whole=not place.anchor)
            case ToAttachment(path, fragment) if media.kind(path) != "view":
                return _attachment(embed, path, fragment, page.url(destination))
            case ToAttachment(path):
                return _placeholder(page.labels.view.format(media.extension(path).capitalize()))
            case ToView("Base" as name):
                return _placeholder(page.labels.view.format(name))
            case ToView(name):
                return _placeholder(page.labels.unlisted.format(name))
            case ToRepository(url):
                return (
                    f'<a class="external-link" href="{escape(url)}">{escape(embed.alt or embed.reference.target)}</a>'
                )
        return f'<span class="unavailable">{page.labels.unavailable}</span>'

    def _note(self, destination: ToDocument, passages: tuple[Passage, ...], embed: Embed, *, whole: bool) -> str:
        self.embeds.add(destination.path)
        name = self._page.title(destination)
        link = _attributes(href=self._page.url(destination), aria_label=self._page.labels.open_note.format(name))
        named = whole and not destination.outline.title_heading
        heading = f'<div class="embed-title">{escape(name)}</div>' if named else ""
        # The gate also closes what the author's HTML leaves open, which would swallow the rest of the page.
        content = last_gate(self._passages(passages, embedded=True))
        if whole and destination.outline.note.file.form in DRAWINGS:
            size = _attributes(style=f"width:{embed.width}px" if embed.width else None)
            return f'<div class="drawing-embed"{size}>{content}<a class="embed-link"{link}></a></div>'
        return (
            f'<div class="embed"><a class="embed-link"{link}></a>{heading}'
            f'<div class="embed-content">{content}</div></div>'
        )

    def _drawing(self, text: Text, drawing: Drawing, embedded: bool) -> str:
        if not drawing.crop and (picture := exported_picture(text, drawing, self._page.resolver)):
            image = _attributes(src=self._page.url(picture), alt=self._page.labels.drawing)
            words = f'<p class="drawing-words">{escape(drawing.words)}</p>' if drawing.words else ""
            return f'<div class="drawing drawing-picture"><img{image} loading="lazy">{words}</div>\n'
        scene = self._fill(text, drawing.content, embedded=embedded)
        return _framed(scene, drawing) if all(drawing.size) else scene

    def _footnote_mark(self, number: int) -> str:
        first = number not in self._footnote_ids
        if first:
            self._footnote_ids[number] = claim(f"fn:{number}", self._ids), claim(f"fnref:{number}", self._ids)
        note_id, mark_id = self._footnote_ids[number]
        own_id = _attributes(id=mark_id if first else None)
        return f'<sup class="footnote-ref"{own_id}><a href="#{note_id}">[{number}]</a></sup>'

    def _footnotes(self) -> str:
        items = []
        # A footnote can cite another, so the list grows while it is read.
        for number, (text, content) in enumerate(self._page.footnotes, 1):
            note_id, mark_id = self._footnote_ids[number]
            html = self._fill(text, content.html, embedded=text not in self._outline.texts).rstrip()
            back = f'<a class="footnote-backref" href="#{mark_id}" aria-label="{self._page.labels.back}"></a>'
            html = f"{html.removesuffix('</p>')}{back}</p>" if html.endswith("</p>") else html + back
            items.append(f'<li id="{note_id}">{html}</li>\n')
        return f'<section class="footnotes"><ol>\n{"".join(items)}</ol></section>\n' if items else ""


def _in_paragraph(written: list[str]) -> bool:
    for html in reversed(written):
        if tags := _PARAGRAPH_TAG.findall(html):
            return not tags[-1]
    return False


def _attributes(**values: str | int | None) -> str:
    return "".join([f' {name.replace("_", "-")}="{escape(str(value))}"' for name, value in values.items() if value])


def _framed(scene: str, drawing: Drawing) -> str:
    """The frame shows the crop, and the whole scene is moved and sized behind it."""
    left, top, width, height = drawing.crop or (0, 0, *drawing.size)
    sizes = {"width": drawing.size[0], "margin-left": -left, "margin-top": -top}
    behind = ";".join(f"{name}:{size / width * 100:.3f}%" for name, size in sizes.items())
    frame = f'<div class="drawing-frame" style="aspect-ratio:{width:.1f}/{height:.1f}">'
    return f'<div class="drawing" style="width:{width:.0f}px">{frame}<div style="{behind}">{scene}</div></div></div>\n'


def _placeholder(label: str) -> str:
    return f'<span class="placeholder"><span class="placeholder-label">{escape(label)}</span></span>'


def _attachment(embed: Embed, path: str, fragment: str, url: str | None) -> str:
    name, kind = embed.alt or posixpath.basename(path), media.kind(path)
    shared = _attributes(src=url, width=embed.width, height=embed.height, title=embed.title) + embed.attributes
    if kind == "image":
        alt = name if embed.reference.syntax == "wiki" else embed.alt
        return f'<img{shared} alt="{escape(alt)}" loading="lazy">'
    if kind in ("audio", "video"):
        return f'<{kind}{shared} controls="" preload="metadata"></{kind}>'
    if kind == "pdf":
        height = _PDF_HEIGHT.search(fragment)
        size = _attributes(src=url, title=name, height=height[1] if height else embed.height)
        return f'<iframe class="pdf-embed"{size} loading="lazy"></iframe>'
    return f'<a class="internal-link"{_attributes(href=url)}>{escape(name)}</a>'
