"""Writes one value. Text stays text, unless its author wrote it as Markdown."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from site_builder import media
from site_builder.markdown import model
from site_builder.markdown.allow_list import url_kind
from site_builder.markdown.render.templates import attribute_text, escape
from site_builder.neutral import Target
from site_builder.query.dates import is_day
from site_builder.query.errors import QueryError
from site_builder.query.results import Style
from site_builder.query.run import Run
from site_builder.query.text_links import TypedLink, split_links
from site_builder.query.values import (
    Duration,
    File,
    Icon,
    Image,
    Link,
    Markup,
    Record,
    Regex,
    Value,
    WebLink,
    number_text,
)

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<$]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|([~=%])(?=\1)")
_MAY_BE_MARKUP = re.compile(r"[\\`*_\[<~=$#%^\n]|&\w+;|::")
_ENTITY = re.compile(r"&#(\d{1,3});")
_WIKILINK = re.compile(r"\[\[[^\[\]\n]*+\]\]")
_PARAGRAPH = re.compile(r"<p>((?:(?!<p>).)*)</p>\s*", re.DOTALL)
_CONTROL = dict.fromkeys((0, 13))
_SIZE = re.compile(r"(\d{1,5})(?:x(\d{1,5}))?")
_PARSING_STEPS = 100
_CHARACTERS_PER_STEP = 20
_DEEPEST_RECORD = 2


class Written(NamedTuple):
    html: str
    markdown: str
    """One line. A `|` in it is not escaped yet."""


def joined(parts: Iterable[Written], separator: str = "") -> Written:
    parts = list(parts)
    between = plain(separator)
    return Written(between.html.join(p.html for p in parts), between.markdown.join(p.markdown for p in parts))


def plain(text: str) -> Written:
    text = text.translate(_CONTROL)
    markdown = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)
    return Written(escape(text).replace("\n", "<br>"), markdown.replace("\n", "<br>"))


class ValueWriter:
    def __init__(self, run: Run, style: Style) -> None:
        self._run, self._style = run, style
        self._records = 0
        self._parsed: dict[str, Written] = {}
        self.attachments: set[str] = set()
        self.missing_images: set[str] = set()

    def cell(self, value: Value) -> Written:
        """Where there is room for a list to be a list."""
        if not (self._style.has_lists_in_cells and isinstance(value, list | dict) and value):
            return self.write(value)
        items = list(map(self.cell, value)) if isinstance(value, list) else self._entries(value.items())
        bullets = "".join(f"<li>{item.html}</li>" for item in items)
        return Written(f"<ul>{bullets}</ul>", ", ".join(item.markdown for item in items))

    def write(self, value: Value) -> Written:
        self._run.spend(1 + len(value) // _CHARACTERS_PER_STEP if isinstance(value, str) else 1)
        match value:
            case Markup() if _MAY_BE_MARKUP.search(_ENTITY.sub("", value.markdown)):
                return self._markup(value.markdown)
            case str():
                return self._text(value)
            case Link():
                return self._embed(value) if value.is_embed else self._link(value)
            case None:
                empty = plain(self._style.text(None))
                return Written(f'<span class="query-empty">{empty.html}</span>', empty.markdown)
            case bool() if self._style.has_check_boxes:
                checked = ' checked=""' if value else ""
                return Written(f'<input type="checkbox" disabled=""{checked}>', self._style.text(value))
            case bool():
                return plain(self._style.text(value))
            case int() | float():
                return Written(text := number_text(value), text)
            case datetime():
                return self._time(value.date().isoformat() if is_day(value) else value.isoformat(), value)
            case Duration():
                return self._time(f"PT{number_text(value.in_milliseconds / 1000)}S", value)
            case File():
                return self._link(value.link())
            case WebLink(url, display):
                return _web_link(url, self._markup_or_text(display) if display else plain(url))
            case Image(source):
                return self._embed(source) if isinstance(source, Link) else _web_image(source)
            case Icon(name):
                return Written(f'<span class="query-icon">{(label := plain(name)).html}</span>', label.markdown)
            case Regex(pattern, flags):
                return plain(f"/{pattern}/{flags}")
            case list():
                return joined(map(self.write, value), ", ")
            case dict():
                return joined(self._entries(value.items()), ", ")
            case Record():
                return self._record(value)
        raise QueryError("a function cannot be shown; call it, or pass it to one such as `map`")

    def _entries(self, entries: Iterable[tuple[str, Value]]) -> list[Written]:
        return [joined((plain(f"{name}: "), self.write(value))) for name, value in entries]

    def _record(self, record: Record) -> Written:
        """A page has tasks that have children, so only the outer records are spelled out."""
        if self._records == _DEEPEST_RECORD:
            return plain("…")
        self._records += 1
        entries = self._entries((name, record.get(name)) for name in record.names())
        self._records -= 1
        return joined(entries, ", ")

    def _time(self, exact: str, value: Value) -> Written:
        shown = plain(self._style.text(value))
        return Written(f'<time datetime="{exact}">{shown.html}</time>', shown.markdown)

    def _text(self, text: str) -> Written:
        parts = []
        for part in split_links(text):
            if isinstance(part, TypedLink):
                parts.append(self._link(self._resolved(part.target, part.fragment, part.display)))
            else:
                parts.append(plain(part) if isinstance(part, str) else self.write(part))
        return parts[0] if len(parts) == 1 else joined(parts)

    def _resolved(self, target: str, fragment: str, display: str) -> Link:
        """From the vault's root, since the facts spell each link so that it leads to its file from there."""
        origin = None if target else self._run.this
        return self._run.facts.link(f"{target}#{fragment}", origin, display)

    def _markup_or_text(self, label: str) -> Written:
        """Of a link, which can hold no other."""
        written = self.write(label) if isinstance(label, Markup) else plain(label)
        return plain(label) if "<a " in written.html else written

    def _target(self, link: Link) -> Target:
        if media.kind(link.path) not in ("note", "view") or self._run.facts.anchor(link.path, "") is None:
            self.attachments.add(link.path)
            return Target("attachment", link.path, link.fragment)
        return Target("document", link.path, self._run.facts.anchor(link.path, link.fragment) or "")

    def _link(self, link: Link, label: Written | None = None) -> Written:
        label = label or self._markup_or_text(link.display or link.name)
        if not link.path:
            return Written(f'<span class="broken-link">{label.html}</span>', label.markdown)
        target = self._target(link)
        # Markdown has no anchor for a block.
        address = (target._replace(fragment="") if target.fragment.startswith("^") else target).for_markdown()
        return Written(
            f'<a href="{target.for_html()}" class="internal-link">{label.html}</a>', f"[{label.markdown}]({address})"
        )

    def _embed(self, link: Link) -> Written:
        """Only an image is shown in place. A note in a result could hold the query that shows it."""
        if not link.path and media.kind(link.name) == "image":
            self.missing_images.add(link.name)
        if not link.path or media.kind(link.path) != "image":
            return self._link(link)
        target = self._target(link)
        return _image(target.for_html(), target.for_markdown(), link.display, link.name)

    def _markup(self, markdown: str) -> Written:
        # Imported here, since a warm build parses nothing.
        from site_builder.markdown.parser import parse

        if markdown not in self._parsed:
            self._run.spend(_PARSING_STEPS + len(markdown))
            text = _WIKILINK.sub(lambda link: _ENTITY.sub(_in_wikilink, link[0]), markdown.strip())
            contents = [piece.content for piece in parse(text, model.Options()).pieces]
            body = "".join(self._filled(content.html).html for content in contents)
            lines = "".join(self._filled(content.markdown).markdown for content in contents).strip().split("\n")
            paragraph = _PARAGRAPH.fullmatch(body)
            self._parsed[markdown] = Written(paragraph[1] if paragraph else body, "<br>".join(filter(None, lines)))
        self._run.spend(len(self._parsed[markdown].html) // _CHARACTERS_PER_STEP)
        return self._parsed[markdown]

    def _filled(self, template: model.Template) -> Written:
        """A template is of one of the two forms, and only that one of the result is of use."""
        parts = []
        for part in template:
            match part:
                case str():
                    parts.append(Written(part, part))
                case model.Link(reference, label):
                    link = self._resolved(reference.target, reference.fragment, "")
                    parts.append(self._link(link, self._filled(label)))
                case model.Embed(reference, alt, width):
                    link = self._resolved(reference.target, reference.fragment, str(width or alt))
                    parts.append(self._embed(link))
                case model.Tag(name):
                    address = Target("tag", name).for_html()
                    parts.append(Written(f'<a class="tag" href="{address}">#{escape(name)}</a>', ""))
        return joined(parts)


def _in_wikilink(entity: re.Match[str]) -> str:
    """A wikilink has no entities, and needs none but for the characters that would end it."""
    character = chr(int(entity[1]))
    return entity[0] if character in "[]" else character


def _encoded(url: str) -> str:
    from markdown_it.common.normalize_url import normalizeLink  # It loads the parser, which a warm build may not need.

    return normalizeLink(url)


def _web_link(url: str, label: Written) -> Written:
    if url_kind(url) != "outside":
        return label
    address = _encoded(url)
    return Written(
        f'<a class="external-link" href="{escape(address)}">{label.html}</a>',
        f"[{label.markdown}]({_in_parentheses(address)})",
    )


def _web_image(source: WebLink) -> Written:
    if url_kind(source.url, is_image=True) != "outside":
        return plain(source.display)
    address = _encoded(source.url)
    return _image(address, _in_parentheses(address), source.display, "")


def _image(in_html: str, in_markdown: str, display: str, name: str) -> Written:
    size = _SIZE.fullmatch(display)
    alt = name if size else display or name
    sizes = (
        {side: value for side, value in zip(("width", "height"), size.groups(), strict=True) if value} if size else {}
    )
    attributes = attribute_text({"src": in_html, "alt": alt, **sizes})
    return Written(f'<img{attributes} loading="lazy">', f"![{plain(alt).markdown}]({in_markdown})")


def _in_parentheses(address: str) -> str:
    return address.replace("(", "%28").replace(")", "%29")
