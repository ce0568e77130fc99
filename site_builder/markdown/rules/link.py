"""`[label](destination "title")`, `[label][name]`, and the same as images."""

from markdown_it.common.utils import unescapeAll

from site_builder.markdown.budget import CHARACTERS_PER_ELEMENT
from site_builder.markdown.rules.brackets import bracket_at, inline_tail
from site_builder.markdown.source import Destination, unmasked
from site_builder.markdown.states import InlineState


def link(state: InlineState) -> bool:
    is_image = state.src[state.pos] == "!"
    start = state.pos + is_image
    bracket = bracket_at(state, start) if state.src.startswith("[", start) else None
    if not bracket or not bracket.is_link:
        return False
    excerpt = state.excerpt
    destination = bracket.definition
    if destination:
        excerpt.source.budget.spend((len(destination.typed) + len(destination.title)) // CHARACTERS_PER_ELEMENT)
    elif tail := inline_tail(state, bracket.closed_at + 1):
        address, title, _ = tail
        title_text = unescapeAll(unmasked(excerpt.masked(*title))).strip()
        destination = Destination(
            excerpt.masked(*address), excerpt.offset(address[0]), title_text, bool(excerpt.source.inclusion)
        )
    label = state.parse_within(start + 1, bracket.closed_at, is_label=True)
    state.emit(
        "image" if is_image else "link",
        bracket.end,
        destination=destination,
        label=excerpt.span(start + 1, bracket.closed_at),
        is_defined_elsewhere=bracket.definition is not None,
    ).children = label
    return True
