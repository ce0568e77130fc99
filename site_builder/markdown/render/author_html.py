"""An author's tags: cleaned, with slots for their ids and local URLs, and kept from closing what they did not open."""

import re
from dataclasses import dataclass
from html import unescape

from markdown_it.token import Token

from site_builder.hiding import ATTRIBUTE
from site_builder.markdown.allow_list import ATTRIBUTES, URL_ATTRIBUTES, VOID_TAGS, url_kind
from site_builder.markdown.budget import PLACED_TOKEN
from site_builder.markdown.model import Embed, Id, Link, Part, Reference, Url
from site_builder.markdown.render.addresses import local_reference
from site_builder.markdown.render.output import Output
from site_builder.markdown.render.templates import attribute_text, escape, joined
from site_builder.markdown.sanitiser import clean_attributes
from site_builder.markdown.source import Excerpt, Source, TooDeep, unmasked
from site_builder.neutral import CANDIDATE

# Only a whole entity: `?a=1&copy=2` holds no ©.
_ENTITY = re.compile(r"&#?\w+;")
_SPAN_PARAGRAPHS = ("div", "details", "center", "section")
# HTML lets these go without an end tag, so many in a row are no nesting.
_SELF_ENDING = ("p", "li", "dt", "dd", "tr", "td", "th", "rt", "rp")
_FRAMES = ("iframe", "embed")
_ACTIVE_ATTRIBUTE = re.compile("on.+|srcdoc|srcset|data|action|formaction|xlink:href")
_DESCRIPTOR = re.compile(r"[0-9.]{1,8}[wx]")
_PIXELS = re.compile(r"([0-9]{1,5})(?:px)?")


def _unescape(value: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), value)


def _reference(typed: str, start: int, source: Source) -> Reference:
    return source.placed(local_reference("html", typed, start, source.line_at(start), _unescape))


@dataclass(slots=True)
class _Open:
    tag: str
    link: Link | None = None
    """Without its label. It takes the place of the tags if the same run closes it."""
    html_start: int = 0
    label_start: int = 0
    run: object = None


class AuthorHtml:
    """The tags of one container, or of one link's label."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._open: list[_Open] = []
        self._counts: dict[str, int] = {}

    def write(self, token: Token, run: object) -> None:
        if token.content.startswith("</"):
            if self._counts.get(token.tag):
                while self._close_last(run) != token.tag:
                    pass
        else:
            self._start(token, run)

    def end_run(self, run: object) -> None:
        """As in Obsidian, a `<span style="…">` left open ends with its paragraph."""
        while self._open and self._open[-1].run is run and self._open[-1].tag not in _SPAN_PARAGRAPHS:
            self._close_last(run)

    def close_all(self) -> None:
        while self._open:
            self._close_last(None)

    def _close_last(self, run: object) -> str:
        element, html = self._open.pop(), self._output.html
        self._counts[element.tag] -= 1
        if element.link and element.run is run:
            label = joined(html[element.label_start :])
            html[element.html_start :] = [
                Link(element.link.reference, label, element.link.title, element.link.attributes)
            ]
        else:
            html.append(f"</{element.tag}>")
        return element.tag

    def _start(self, token: Token, run: object) -> None:
        tag, html = token.tag, self._output.html
        typed, references, srcset = self._attributes(token)
        if tag == "a" and "name" in typed:
            typed.setdefault("id", typed["name"])
        self._output.source.budget.require(len(typed.get("style", "")))
        attributes = clean_attributes(tag, typed)
        if attributes is None:
            if tag in _FRAMES:
                message = (
                    f"this <{tag}> is left out. Use an <iframe> with an https address, or embed a file as ![[file]]"
                )
                self._output.source.warn("unsupported_html", message, token.meta["span"][0])
            return
        references = {name: reference for name, reference in references.items() if attributes.pop(name, None)}
        if tag == "a" and "href" in attributes:
            attributes["class"] = f"{attributes.get('class', '')} external-link".strip()
        if self._open and self._open[-1].tag == tag and tag in (*_SELF_ENDING, "a"):
            self._close_last(run)
        identity: list[Part] = []
        if name := attributes.pop("id", "").strip():
            identity = [' id="', Id(self._output.findings.ids.claim(name)), '"']
        becomes_slot = (tag == "img" and "src" in references and not srcset) or (tag == "a" and "href" in references)
        if becomes_slot and identity:
            html += ("<span", *identity, "></span>")
            identity = []
        if becomes_slot and tag == "img":
            html.append(image_slot(references["src"], attributes))
            return
        element = _Open(tag, html_start=len(html), run=run)
        urls = (Url(reference, name) for name, reference in references.items())
        html += (f"<{tag}", *identity, *urls, *srcset, f"{attribute_text(attributes)}>")
        if becomes_slot:
            title = attributes.pop("title", "")
            element.link, element.label_start = (
                Link(references["href"], (), title, attribute_text(attributes)),
                len(html),
            )
        if tag == "iframe" or (token.content.endswith("/>") and tag not in VOID_TAGS and not becomes_slot):
            # An open frame would take the rest of the page for its content.
            html.append(f"</{tag}>")
        elif tag not in VOID_TAGS:
            self._push(element, token)

    def _push(self, element: _Open, token: Token) -> None:
        self._open.append(element)
        self._counts[element.tag] = self._counts.get(element.tag, 0) + 1
        source = self._output.source
        if len(self._open) - sum(self._counts.get(tag, 0) for tag in _SELF_ENDING) > source.options.nesting:
            raise TooDeep(source.line_at(token.meta["span"][0]))

    def _attributes(self, token: Token) -> tuple[dict[str, str], dict[str, Reference], list[Part]]:
        """Reads a start tag, and edits its Markdown: local URLs become slots, and scripts go."""
        excerpt: Excerpt = token.meta["excerpt"]
        position: int = token.meta["position"]
        values: dict[str, str] = {}
        references = {}
        srcset: list[Part] = []
        for match in ATTRIBUTE.finditer(token.content, 1 + len(token.tag)):
            name, group = match[1].lower(), match.lastindex or 1
            if name in values:
                continue
            typed = match[group] if group > 1 else ""
            values[name] = _unescape(unmasked(typed))
            kind = url_kind(values[name], is_image=token.tag == "img") if name in URL_ATTRIBUTES else None
            if kind == "outside" or (kind is None and not _ACTIVE_ATTRIBUTE.fullmatch(name)):
                continue
            span = excerpt.span(position + match.start(), position + match.end())
            if token.content[match.start()] == "\n":
                span = (excerpt.offset(position + match.start(1)), span[1])
            is_allowed = name in ATTRIBUTES.get(token.tag, ()) and token.tag != "iframe"
            if name == "srcset" and is_allowed:
                del values[name]
                srcset = _srcset(typed, excerpt, position + match.start(group))
                self._output.markdown.replace(span, *srcset)
            elif kind == "local" and is_allowed and values[name].strip():
                start = excerpt.offset(position + match.start(group))
                references[name] = _reference(typed, start, excerpt.source)
                self._output.markdown.replace(span, Url(references[name], name))
            else:
                # It runs a script, or names a file that nothing has checked readers may know of.
                del values[name]
                self._output.markdown.replace(span)
        return values, references, srcset


def _srcset(typed: str, excerpt: Excerpt, position: int) -> list[Part]:
    """The whole attribute. `typed` is at `position` in the excerpt."""
    parts: list[Part] = [' srcset="']
    candidates = list(CANDIDATE.finditer(typed))
    for candidate in candidates:
        excerpt.source.budget.spend(PLACED_TOKEN)
        url, size = _unescape(unmasked(candidate["url"])), _DESCRIPTOR.match(candidate["descriptor"] or "")
        after = (f" {size[0]}" if size else "") + ("" if candidate is candidates[-1] else ", ")
        if (kind := url_kind(url, is_image=True)) == "outside":
            parts.append(escape(url) + after)
        elif kind == "local" and url:
            start = excerpt.offset(position + candidate.start())
            parts.append(Url(_reference(candidate["url"], start, excerpt.source), "srcset", after))
    return [*parts, '"']


def image_slot(reference: Reference, attributes: dict[str, str]) -> Embed:
    sizes = {}
    for name in ("width", "height"):
        if pixels := _PIXELS.fullmatch(attributes.get(name, "")):
            sizes[name] = int(pixels[1])
            del attributes[name]
    alt, title = attributes.pop("alt", ""), attributes.pop("title", "")
    return Embed(reference, alt, sizes.get("width"), sizes.get("height"), title, attribute_text(attributes), None)
