"""Every place where a file names another, in its body or in its properties, and how to type another name there."""

import html
import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from msgspec.structs import replace

from reader_service.changes.splice import Replacement
from site_builder.forms import Form
from site_builder.links.outline import own_slots
from site_builder.markdown.model import NOT_TYPED, Embed, Link, Parsed, Reference, Url
from site_builder.query.text_links import default_label
from site_builder.source.config import Limits
from site_builder.source.encoding import decode
from site_builder.source.frontmatter import split_frontmatter
from site_builder.source.names import fold
from site_builder.source.property_text import LOCAL_LINK, blanked_comments
from site_builder.source.yaml_nodes import InvalidYaml, Node, read_yaml

_WIKILINK = re.compile(r"\[\[\s*([^\[\]|#]*[^\s\[\]|#])[^\[\]]*\]\]")
_FOLD = re.compile(r"\n[ \t]*")
"""Where YAML has wrapped a long text, which may be inside a link."""
_END_WITHOUT_LABEL = re.compile(r"\s*(?:#(?P<fragment>[^\[\]|]*))?(?=\]\])")
_WHOLE = re.compile(r"\S(?:.*\S)?")
_BETWEEN_COMMAS = re.compile(r"[^\s,](?:[^,]*[^\s,])?")
_TAKES_PATHS = ("related", "supersedes", "superseded_by")
_PLAIN_YAML = re.compile(r"[\w./][^,\[\]{}:#]*")
_ENCODED_LETTER = re.compile(r"%[89a-f][0-9a-f]", re.IGNORECASE)
_LOOK_BEHIND = 40


class Site(NamedTuple):
    """A reference whose span and line count from the start of the file."""

    reference: Reference
    quotes: str = ""
    """Those of the YAML or JSON text that it stands in."""
    alone: bool = False
    """It is all of a property's value."""
    is_source: bool = False
    """Of a pointer page: an exact path from the page's folder."""
    in_property: str = ""
    """The name of the one that holds it."""

    def retyped(self, text: str, name: str) -> Replacement:
        start, end = self.reference.span
        if self.reference.syntax != "wiki":
            name = _as_url(name, text[start:end], text[start - 1], self.reference.syntax)
        if self._is_card(text):
            name = name.removeprefix("/")
        if self.alone and not self.quotes and not _PLAIN_YAML.fullmatch(name):
            return Replacement(start, end, json.dumps(name, ensure_ascii=False))
        return Replacement(start, end, self._quoted(name))

    def spelled(self, text: str, fragment: str, typed: str) -> str:
        """How to type a fragment here, in the manner of the one that is `typed`."""
        if (syntax := self.reference.syntax) != "wiki":
            before = text[self.reference.span[0] - 1]
            fragment = "#".join(_as_url(part, typed, before, syntax) for part in fragment.split("#"))
        return self._quoted(fragment)

    def bar(self, text: str) -> str:
        """What comes before a wikilink's label here."""
        return self._quoted("\\|" if not self.in_property and _may_be_table_row(text, self.reference.span[0]) else "|")

    def unquoted(self, typed: str) -> str:
        return _unquoted(typed, self.quotes)

    def _quoted(self, name: str) -> str:
        if self.quotes == "'":
            return name.replace("'", "''")
        return json.dumps(name, ensure_ascii=False)[1:-1] if self.quotes else name

    def retyped_under_old_label(self, text: str, name: str) -> list[Replacement]:
        """A link without a label shows its target, so it is given the old target as one."""
        start, end = self.reference.span
        before = text[max(start - _LOOK_BEHIND, 0) : start].rstrip()
        is_embed = self._is_card(text) or (before.endswith("![[") and not self.in_property)
        if self.reference.syntax != "wiki" or self.is_source or is_embed:
            return [self.retyped(text, name)]
        if not before.endswith("[["):
            return [self.retyped(text, f"[[{name}|{self.reference.target}]]")]
        if not (rest := _END_WITHOUT_LABEL.match(text, end)):
            return [self.retyped(text, name)]
        label = default_label(text[start:end], rest["fragment"] or "")
        return [self.retyped(text, name), Replacement(rest.end(), rest.end(), self.bar(text) + label)]

    def _is_card(self, text: str) -> bool:
        """A canvas names a file by its path from the vault's root, but without the slash that says so."""
        return self.reference.target.startswith("/") and text[self.reference.span[0]] != "/" and self.quotes == '"'


def _may_be_table_row(text: str, position: int) -> bool:
    line = text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]
    return "|" in _WIKILINK.sub("", line)


def _as_url(name: str, typed: str, before: str, syntax: str) -> str:
    special = "%#?<>|\\`" + ("\"'" if syntax == "html" else "") + ("&" if html.unescape(name) != name else "")
    enclosed = before == "<" or (syntax == "html" and before in "\"'" and " " in typed)
    if not enclosed or "%20" in typed:
        special += " ()"
    letters_too = _ENCODED_LETTER.search(typed)
    return "".join(quote(c) if c in special or (letters_too and not c.isascii()) else c for c in name)


def sites(data: bytes, parsed: Parsed, limits: Limits, form: Form = "markdown") -> list[Site]:
    """In the order typed, and none in code or comments. `parsed` is of the body of this readable file."""
    text = decode(data).text
    split = split_frontmatter(text)
    shift, found = len(text) - len(split.body), set[Site]()
    for slot in own_slots(parsed):
        if isinstance(slot, Link | Embed | Url) and slot.reference.target.strip() and slot.reference.span != NOT_TYPED:
            (start, end), line = slot.reference.span, slot.reference.line + split.body_line - 1
            reference = replace(slot.reference, span=(start + shift, end + shift), line=line)
            found.add(Site(reference, '"' if form == "canvas" else ""))
    if split.frontmatter:
        root = read_yaml(split.frontmatter, split.frontmatter_line, limits.nesting)
        found.update(_in_properties(root, text, text.index("\n", text.index("-")) + 1))
    return sorted(found, key=lambda site: (site.reference.span, site.reference.line))


def _in_properties(root: Node, text: str, shift: int) -> Iterator[Site]:
    # A list, since `Author` and `author` may both be there.
    properties = [(name.lower(), node) for name, node in root.value.items()] if isinstance(root.value, dict) else []
    is_pointer = any(name == "type" and fold(node.text()) == "pointer" for name, node in properties)
    for name, value in properties:
        is_source, paths = is_pointer and name == "source", None
        if is_source or name in _TAKES_PATHS:
            paths = _BETWEEN_COMMAS if name == "related" and isinstance(value.value, str) else _WHOLE
        for scalar in _scalars(value):
            start, end = scalar.span
            for site in _in_scalar(text[shift + start : shift + end], shift + start, scalar.line, paths):
                yield site._replace(is_source=is_source, in_property=name)


def _scalars(node: Node) -> Iterator[Node]:
    if isinstance(node.value, str):
        yield node
    else:
        for child in node.value.values() if isinstance(node.value, dict) else node.value:
            yield from _scalars(child)


def _in_scalar(typed: str, offset: int, line: int, paths: re.Pattern[str] | None) -> Iterator[Site]:
    """`paths` finds bare paths, in a property that takes them."""
    quotes = typed[0] if typed.startswith(("'", '"')) else ""
    inner = blanked_comments(typed[len(quotes) : len(typed) - len(quotes)])
    offset += len(quotes)

    def site(start: int, target: str, *, url: bool = False) -> Site:
        span, name = (offset + start, offset + start + len(target)), _unquoted(target, quotes)
        reference = Reference("markdown" if url else "wiki", unquote(name) if url else name, "", line, span)
        return Site(reference, quotes, alone=target == inner)

    for link in _WIKILINK.finditer(inner):
        yield site(link.start(1), link[1])
    # In double quotes, those of a link's title are escaped. Spaces stand for the backslashes, so offsets hold.
    for link in LOCAL_LINK.finditer(inner.replace('\\"', ' "') if quotes == '"' else inner):
        group = "bare" if link["bare"] else "bracketed"
        if target := link[group].partition("#")[0]:
            yield site(link.start(group), target, url=True)
    rest = LOCAL_LINK.sub(_commas, _WIKILINK.sub(_commas, inner))
    if paths is _BETWEEN_COMMAS or (paths and rest == inner):
        for path in paths.finditer(rest):
            yield site(path.start(), path[0])


def _commas(link: re.Match[str]) -> str:
    return "," * len(link[0])


def _unquoted(typed: str, quotes: str) -> str:
    try:
        return read_yaml(f"{quotes}{typed}{quotes}", 1, 1).text() if quotes else _FOLD.sub(" ", typed)
    except InvalidYaml:
        return typed
