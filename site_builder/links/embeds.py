"""Measures what a page's embeds would expand to, so that a cycle or a flood is refused before any of it is written."""

from collections.abc import Iterable
from typing import NamedTuple

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.links.figures import Figures, becomes_link, within
from site_builder.links.labels import title
from site_builder.links.outline import Extent, Outline, Passage
from site_builder.links.page_size import Unit, too_large
from site_builder.links.resolver import Resolver, ToDocument, base_at
from site_builder.source.config import Limits

_FRAME_BYTES = 100
"""Less than what surrounds any embed, so that a flood of empty notes counts too."""
_FRAME_ELEMENTS = 6
_CHARACTERS_PER_ELEMENT = 32
"""Of embedded text. One emoji makes Python keep each copy of the page at four bytes a character."""

_Key = tuple[str, str, Figures]


class _Measure(NamedTuple):
    size: int
    elements: int
    depth: int


class EmbedCheck:
    def __init__(self, resolver: Resolver, limits: Limits) -> None:
        self._resolver, self._limits = resolver, limits
        self._measured: dict[_Key, _Measure] = {}
        self._flooded = False

    def check(self, outlines: Iterable[Outline]) -> tuple[set[str], list[Diagnostic]]:
        """The paths of the pages to compose, and why others cannot be.

        Once one page is a flood, others are likely just under the limit: writing them would only delay the refusal.
        """
        depths: dict[str, int] = {}
        problems: list[Diagnostic] = []
        for outline in outlines:
            try:
                size, elements, depth = self._measure(outline.extent, [(outline.note.path, "", ())])
            except Refused as refusal:
                problems += refusal.diagnostics
                continue
            elements += (size - outline.extent.size) // _CHARACTERS_PER_ELEMENT
            if size > self._limits.page_bytes or elements > self._limits.page_elements:
                unit: Unit = "bytes" if size > self._limits.page_bytes else "elements"
                problems.append(too_large(outline, self._limits, unit))
                self._flooded = True
            else:
                depths[outline.note.path] = depth
        return {path for path, depth in depths.items() if not (self._flooded and depth)}, problems

    def _measure(self, extent: Extent, chain: list[_Key]) -> _Measure:
        size, elements, depth = extent.size, extent.elements, 0
        for text, reference in extent.embeds:
            target = self._resolver.shown(text, reference)
            figures = within(chain[-1][2], text)
            if base_at(target) or (isinstance(target, ToDocument) and becomes_link(target, figures)):
                continue
            if isinstance(target, ToDocument) and target.place and target.place.passages is not None:
                where = (text.file.path, text.line(reference.line))
                key = (target.path, target.place.anchor, figures)
                inner = self._embedded(target.place.passages, [*chain, key], where)
                size += inner.size + _FRAME_BYTES + len(title(target.outline))
                elements, depth = elements + inner.elements + _FRAME_ELEMENTS, max(depth, inner.depth + 1)
        return _Measure(size, elements, depth)

    def _embedded(self, passages: tuple[Passage, ...], chain: list[_Key], where: tuple[str, int]) -> _Measure:
        *outer, key = chain
        if key in outer:
            message = f"this embed holds itself ({_route(chain[outer.index(key) :])}); make one of them a link"
            raise Refused(error("embed_cycle", message, *where))
        limit = self._limits.embed_depth
        if key not in self._measured and len(outer) <= limit:
            self._measured[key] = self._measure(Extent.of(passages), chain)
        if len(outer) > limit or len(outer) + self._measured[key].depth > limit:
            message = (
                f"the embed depth of {chain[0][0]} is over the limit of {limit} from here on; "
                "make one of the embeds a link, or raise `[limits] embed_depth`"
            )
            raise Refused(error("embed_depth_limit", message, *where))
        return self._measured[key]


def _route(chain: list[_Key]) -> str:
    return " -> ".join(f"{path}#{anchor}" if anchor else path for path, anchor, _ in chain)
