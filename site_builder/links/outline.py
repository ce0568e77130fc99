"""A note's parts, and the one that a link's fragment means."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.forms import DRAWINGS
from site_builder.markdown.anchors import heading_key
from site_builder.markdown.model import (
    Drawing,
    Embed,
    FootnoteMark,
    Fragment,
    Heading,
    Link,
    Parsed,
    Reference,
    Slot,
    Template,
)
from site_builder.media import is_base
from site_builder.source.model import Note, TextFile
from site_builder.source.names import fold
from site_builder.source.property_text import as_shown

_SLOT_ELEMENTS = 2
"""A filled slot has attributes, which take as much memory as its element."""


Parse = Callable[[TextFile], Parsed]


class Text:
    """One file on a note's page. A pointer page has two. It is parsed only when something of it is asked for."""

    def __init__(self, note: Note, file: TextFile, parse: Parse, earlier: "Text | None" = None) -> None:
        self.note, self.file, self._parse, self._earlier = note, file, parse, earlier

    @cached_property
    def parsed(self) -> Parsed:
        if self._earlier or not is_base(self.note.path):
            return self._parse(self.file)
        from site_builder.links.base_page import base_page  # It brings the query engine, which is slow to import.

        return base_page(self.file)

    @cached_property
    def renamed(self) -> Mapping[str, str]:
        """The ids that the earlier text of the page has taken, and what they are called instead."""
        if not self._earlier:
            return {}
        earlier = set(self._earlier.parsed.ids)
        taken = earlier.union(self.parsed.ids)
        return {name: claim(name, taken) for name in self.parsed.ids if name in earlier}

    def anchor(self, name: str) -> str:
        return self.renamed.get(name, name)

    def line(self, line: int) -> int:
        """The line of the file, given that of its body."""
        return self.file.body_line + line - 1


class Passage(NamedTuple):
    text: Text
    content: Fragment


class Place(NamedTuple):
    """A whole note (no anchor), a section or a block."""

    anchor: str
    passages: tuple[Passage, ...] | None
    """None for an id in the author's HTML, which a link can reach but nothing can embed."""


class Entry(NamedTuple):
    """A heading on the page."""

    text: Text
    heading: Heading
    start: int
    end: int
    """With `start`, the slice of the outline's passages that holds its section."""
    parents: tuple[int, ...]
    """Where the headings above it stand among the entries, the outermost first."""

    @property
    def anchor(self) -> str:
        return self.text.anchor(self.heading.anchor)


def slots(text: Text, templates: Sequence[Template], *, in_markdown: bool = False) -> Iterator[Slot]:
    """Every slot that a reader of these templates gets to see, with those of labels and of footnotes."""
    pending, seen = list(reversed(templates)), set[int]()
    while pending:
        for part in pending.pop():
            if isinstance(part, str):
                continue
            yield part
            # A struct's metaclass makes a failing isinstance four times as slow.
            if type(part) is Link:
                pending.append(part.label)
            elif type(part) is Drawing:
                pending.append(part.content)
            elif type(part) is FootnoteMark and part.footnote not in seen:
                seen.add(part.footnote)
                footnote = text.parsed.footnotes[part.footnote]
                pending.append(footnote.markdown if in_markdown else footnote.html)


class Extent(NamedTuple):
    """Of some passages, before their embeds are expanded."""

    size: int
    elements: int
    embeds: tuple[tuple[Text, Reference], ...]

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> "Extent":
        found = [(text, slot) for text, content in passages for slot in slots(text, [content.html])]
        html, markdown = list[str](), list[str]()
        for _, content in passages:
            _gather(content.html, html)
            _gather(content.markdown, markdown)
        whole = " ".join(html)
        return cls(
            max(sum(map(len, html)), sum(map(len, markdown))),
            whole.count("<") - whole.count("</") + _SLOT_ELEMENTS * len(found),
            tuple((text, slot.reference) for text, slot in found if type(slot) is Embed),
        )


def _gather(template: Template, texts: list[str]) -> None:
    for part in template:
        if type(part) is str:
            texts.append(part)
        elif type(part) is Link:
            _gather(part.label, texts)
        elif type(part) is Drawing:
            _gather(part.content, texts)
        elif type(part) is Embed:
            texts.append(part.alt)


def own_slots(parsed: Parsed) -> Iterator[Slot]:
    """Every slot of a text, in no order: also those of footnotes that nothing cites."""
    pending = [fragment.html for fragment in (*(piece.content for piece in parsed.pieces), *parsed.footnotes)]
    while pending:
        for part in pending.pop():
            if not isinstance(part, str):
                yield part
            if isinstance(part, Link | Drawing):
                pending.append(part.label if isinstance(part, Link) else part.content)


class Outline:
    def __init__(self, note: Note, parse: Parse) -> None:
        self.note = note
        self._places: dict[str, Place | None] = {}
        own = Text(note, note.file, parse)
        self.texts = (own, Text(note, note.pointed, parse, own)) if note.pointed else (own,)

    def unload(self) -> None:
        """Forgets what was parsed, which is most of the memory of a build. Not while another thread may read it."""
        self.__dict__ = {"note": self.note, "texts": self.texts, "_places": {}}
        for text in self.texts:
            vars(text).pop("parsed", None)

    @cached_property
    def ids(self) -> set[str]:
        return {name for text in self.texts for name in (*text.parsed.ids, *text.renamed.values())}

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(Passage(text, piece.content) for text in self.texts for piece in text.parsed.pieces)

    @cached_property
    def fingerprint(self) -> str:
        """Equal, in any process, for outlines of the same files that were parsed with the same options."""
        files = (f"{text.file.path}\0{text.file.sha256}{text.file.to_parse.snippets_digest()}" for text in self.texts)
        return hashlib.sha256("\0".join((self.note.path, *files)).encode()).hexdigest()

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """From the properties and the text."""
        return _distinct([*self.note.properties.tags, *(tag for text in self.texts for tag in text.parsed.tags)])

    @property
    def aliases(self) -> tuple[str, ...]:
        return _distinct(self.note.properties.aliases)

    @cached_property
    def extent(self) -> Extent:
        return Extent.of(self.passages)

    @cached_property
    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        offset = 0
        for text in self.texts:
            end = offset + len(text.parsed.pieces)
            above: list[int] = []
            for heading in text.parsed.headings:
                start = offset + heading.piece
                while heading.nested is None and above and entries[above[-1]].heading.level >= heading.level:
                    closed = above.pop()
                    entries[closed] = entries[closed]._replace(end=start)
                entries.append(Entry(text, heading, start, end, tuple(above)))
                if heading.nested is None:
                    above.append(len(entries) - 1)
            offset = end
        return entries

    @cached_property
    def title_heading(self) -> Heading | None:
        """The H1 that the page opens with, if it does."""
        for text in self.texts:
            if text.parsed.starts_with_title:
                return text.parsed.headings[0]
            if any(not isinstance(part, str) or part.strip() for p in text.parsed.pieces for part in p.content.html):
                break
        return None

    def place(self, fragment: str) -> Place | None:
        if fragment not in self._places:
            self._places[fragment] = self._place(fragment.strip())
        return self._places[fragment]

    def _place(self, fragment: str) -> Place | None:
        if self.note.file.form in DRAWINGS and (passage := self._region(fragment)):
            return Place("", (passage,))
        if not fragment:
            return Place("", self.passages)
        if block := self._blocks.get(fold(fragment.rpartition("#")[2])):
            return block
        if self.texts[0].parsed.is_mkdocs and fragment in self.ids:
            # An anchor need not resemble its heading there, and may resemble another.
            named = (self.entries[number] for number in self._by_name.get(("anchor", fold(fragment)), ()))
            entry = next((entry for entry in named if entry.anchor == fragment), None)
        else:
            entry = None if fragment[0] == "^" else self._heading(fragment.split("#")) or self._heading([fragment])
        if entry:
            nested = entry.heading.nested
            passages = (Passage(entry.text, nested),) if nested else self.passages[entry.start : entry.end]
            return Place(entry.anchor, passages)
        return Place(fragment, None) if fragment in self.ids else None

    def _region(self, fragment: str) -> Passage | None:
        """The drawing without the text below it, cut to what `^id`, `^group=id`, `^area=id` or `^frame=id` names."""
        text, content = self.passages[0]
        drawing = content.html[0]
        if not fragment or not isinstance(drawing, Drawing):
            return self.passages[0] if fragment[:1] in ("", "^") else None
        name = fragment.removeprefix("^")
        box = drawing.regions.get(name) or drawing.regions.get(name.partition("=")[2].partition(",")[0])
        if not (box and fragment.startswith("^")):
            return None
        return Passage(text, replace(content, html=(replace(drawing, crop=box),)))

    @cached_property
    def _blocks(self) -> dict[str, Place]:
        blocks: dict[str, Place] = {}
        for text in self.texts:
            for block in text.parsed.blocks:
                name = f"^{block.name}"
                blocks.setdefault(fold(name), Place(text.anchor(name), (Passage(text, block.content),)))
        return blocks

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[int]]:
        index: dict[tuple[str, str], list[int]] = {}
        for number, entry in enumerate(self.entries):
            names = {entry.heading.title, entry.heading.source}
            keys = {("text", fold(name)) for name in names} | {("key", heading_key(name)) for name in names}
            for key in keys | {("anchor", fold(entry.anchor))}:
                index.setdefault(key, []).append(number)
        return index

    def _named(self, name: str) -> list[int]:
        """The headings that a name fits, the closest fit first: `C++` and `C#` differ only in punctuation."""
        keys = (("text", fold(name)), ("anchor", fold(name)), ("key", heading_key(name)))
        return [number for key in keys if key[1] for number in self._by_name.get(key, ())]

    def _heading(self, names: list[str]) -> Entry | None:
        if not (names := [name.strip() for name in names if name.strip()]):
            return None
        wanted_above = [set(self._named(name)) for name in names[:-1]]
        for number in self._named(names[-1]):
            parents = iter(self.entries[number].parents)
            if all(any(parent in wanted for parent in parents) for wanted in wanted_above):
                return self.entries[number]
        return None


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Each as it is first spelled."""
    first: dict[str, str] = {}
    for name in filter(None, map(as_shown, names)):
        first.setdefault(fold(name), name)
    return tuple(first.values())


def claim(name: str, taken: set[str]) -> str:
    """An id like `name` that the page does not have yet. It is taken from now on."""
    free, count = name, 0
    while free in taken:
        count += 1
        free = f"{name}-{count}"
    taken.add(free)
    return free
