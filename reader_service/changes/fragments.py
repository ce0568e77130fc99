"""Retypes what follows the `#` in links, and no other byte."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from reader_service.changes.references import Site, sites
from reader_service.changes.splice import Replacement, spliced
from site_builder.diagnostics import Refused
from site_builder.links.outline import Outline, own_slots
from site_builder.markdown.anchors import heading_key
from site_builder.markdown.model import NOT_TYPED, Embed, Link, Parsed, Reference, Url
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.parsing import options_of
from site_builder.query.text_links import default_label
from site_builder.source.encoding import decode
from site_builder.source.frontmatter import read_note
from site_builder.source.model import TextFile, Vault

_NOT_IN_WIKILINK = re.compile(r"(?:[\s#|^\[\]\\]|%%|<!--)+")
_BEFORE = r"[ \t]*(?:\?[^#\s]*)?\\?#[ \t]*"
_IN_WIKILINK = re.compile(r"\s*#[ \t]*(?P<fragment>(?:[^|\[\]]|\[[^|\[\]]*\])+?)[ \t]*(?P<end>\\*\||\]\])")
_IN_ADDRESS = re.compile(_BEFORE + r"(?P<fragment>(?:\\[^\s\"]|[^\s()\\]|\([^\s()]*\))+)")
_IN_TAG = re.compile(_BEFORE + r"(?P<fragment>[^\s>]+)")
_ENCLOSED = {opener: re.compile(_BEFORE + f"(?P<fragment>[^{end}\\n]+)") for opener, end in ("<>", '""', "''")}
_MEMBERS = r'(?:[^{}"]|"(?:[^"\\]|\\.)*+")*+'
_CARD = re.compile(rf"\{{{_MEMBERS}(?:\{{{_MEMBERS}\}}{_MEMBERS})*+\}}")
_SUBPATH = re.compile(r'"subpath"\s*:\s*"#(?P<fragment>(?:[^"\\]|\\.)*)"')


class Address(NamedTuple):
    """Within one file, links that are alike in these lead to the same place."""

    syntax: str
    target: str
    fragment: str

    @classmethod
    def of(cls, reference: Reference) -> "Address":
        return cls(reference.syntax, reference.target.strip(), reference.fragment.strip())


def fragment_for(address: Address, old: Outline, new: Outline, pairs: Mapping[int, int], number: int) -> str | None:
    """Names what the heading `old.entries[number]` has become, in the way in which the link names it."""
    was, now = old.entries[number], new.entries[pairs[number]]
    is_mkdocs, is_wiki = new.texts[0].parsed.is_mkdocs, address.syntax == "wiki"

    def name(position: int) -> str:
        title = new.entries[position].heading.title
        return (_NOT_IN_WIKILINK.sub(" ", title) if is_wiki else title.replace("#", " ")).strip()

    def part(typed: str, position: int) -> str:
        is_same = position not in pairs or heading_key(typed) == heading_key(name(pairs[position]))
        return typed if is_same else name(pairs[position])

    *upper, last = address.fragment.split("#")
    parents = {heading_key(old.entries[position].heading.title): position for position in was.parents}
    nested = [part(typed, parents[heading_key(typed)]) for typed in upper if heading_key(typed) in parents]
    own = name(pairs[number])
    names = ["#".join([*nested, part(last, number)]), own]
    names += ["#".join([*map(name, now.parents[-depth:]), own]) for depth in range(1, len(now.parents) + 1)]
    is_anchor = address.fragment == was.anchor and (was.anchor != was.heading.title or (is_mkdocs and not is_wiki))
    for fragment in [now.anchor] if is_anchor or (is_mkdocs and not is_wiki) else [*names, now.anchor]:
        if (place := new.place(fragment)) and place.anchor == now.anchor:
            return fragment
    return None


class Retyped(NamedTuple):
    data: bytes
    addresses: frozenset[Address]
    """Those that could be retyped."""


class Retyper:
    """For one file of `vault`."""

    def __init__(self, vault: Vault, file: TextFile, parsed: Parsed) -> None:
        self._vault, self._file, self._ids = vault, file, parsed.ids
        self._text = decode(file.data).text
        self._links = _typed_links(vault, file, parsed)

    def retyped(self, fragments: Mapping[Address, str], *, keeps_words: bool) -> Retyped:
        """With `keeps_words`, a link that shows its target goes on showing the old one."""
        if data := self._checked(fragments, set(fragments) if keeps_words else set()):
            return Retyped(data, frozenset(fragments))
        # A link in a heading must keep its words too, or that heading's own anchor would change.
        possible, labelled = dict[Address, str](), set[Address]()
        for address, fragment in fragments.items():
            if not keeps_words and self._checked({address: fragment}, set()):
                possible[address] = fragment
            elif self._checked({address: fragment}, {address}):
                possible[address] = fragment
                labelled.add(address)
        data = self._checked(possible, labelled) if possible else None
        return Retyped(data or self._file.data, frozenset(possible if data else ()))

    def _checked(self, fragments: Mapping[Address, str], labelled: set[Address]) -> bytes | None:
        """A heading's words can mean something to Markdown or YAML, so the file is read again."""
        if not fragments.keys() <= {link.address for link in self._links}:
            return None
        changed = (link for link in self._links if link.address in fragments)
        edits = (link.retyped(self._text, fragments[link.address], link.address in labelled) for link in changed)
        data = spliced(self._file.data, [replacement for each in edits for replacement in each])
        try:
            file, _ = read_note(data, self._file.path, self._vault.config.limits)
            parsed = parse_body(file.to_parse._replace(snippets=self._file.snippets), options_of(self._vault))
            found = [link.address for link in _typed_links(self._vault, file, parsed)]
        except Refused:
            return None
        addresses = (link.address for link in self._links)
        wanted = [address._replace(fragment=fragments.get(address, address.fragment)) for address in addresses]
        return data if found == wanted and parsed.ids == self._ids else None


class _TypedLink(NamedTuple):
    site: Site
    address: Address
    typed: re.Match[str]
    is_embed: bool

    def retyped(self, text: str, fragment: str, keeps_words: bool) -> Iterator[Replacement]:
        site, (start, end) = self.site, self.typed.span("fragment")
        yield Replacement(start, end, site.spelled(text, fragment, self.typed["fragment"]))
        if keeps_words and not self.is_embed and self.typed.groupdict().get("end") == "]]":
            name = text[slice(*site.reference.span)]
            yield Replacement(end, end, site.bar(text) + default_label(name, self.typed["fragment"]))


def _typed_links(vault: Vault, file: TextFile, parsed: Parsed) -> list[_TypedLink]:
    """Those with a fragment, in the order typed."""
    text = decode(file.data).text
    shift, quotes = len(text) - len(file.body), '"' if file.form == "canvas" else ""
    found = {site: False for site in sites(file.data, parsed, vault.config.limits, file.form) if site.in_property}
    for slot in own_slots(parsed):
        if isinstance(slot, Link | Embed | Url) and slot.reference.fragment and slot.reference.span != NOT_TYPED:
            start, end = slot.reference.span
            site = Site(replace(slot.reference, span=(start + shift, end + shift), line=0), quotes)
            found[site] = found.get(site, False) or isinstance(slot, Embed)
    links = []
    for site in sorted(found, key=lambda site: site.reference.span):
        if typed := _typed_fragment(text, site):
            address = Address.of(site.reference)
            if site.in_property:
                fragment = site.unquoted(typed["fragment"])
                address = address._replace(fragment=fragment if address.syntax == "wiki" else unquote(fragment))
            links.append(_TypedLink(site, address, typed, found[site]))
    return links


def _typed_fragment(text: str, site: Site) -> re.Match[str] | None:
    (start, end), syntax = site.reference.span, site.reference.syntax
    if syntax == "wiki" and site.quotes == '"' and not site.in_property and text[start - 1] == '"':
        # A canvas's card for a file has its fragment in a member of its own.
        cards = _CARD.finditer(text, text.index("[") + 1)
        card = next((card for card in cards if card.start() < start < card.end()), None)
        return _SUBPATH.search(text, *card.span()) if card else None
    if syntax == "wiki":
        return _IN_WIKILINK.match(text, end)
    return _ENCLOSED.get(text[start - 1], _IN_TAG if syntax == "html" else _IN_ADDRESS).match(text, end)
