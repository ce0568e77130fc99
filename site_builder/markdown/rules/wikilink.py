"""`[[Note#Heading|label]]` and `![[file|100]]`."""

import re

from site_builder.markdown.model import Reference
from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.source import MASK, trimmed_span, unmasked
from site_builder.markdown.states import InlineState

_STOP = re.compile(r"\]\](?!\])|\[\[|\n|\\%|%%|<!--")
_LINK_TAIL = re.compile(r"\([^\s().#/]*+[.#/][^\s()]*+\)")
_PLAIN = re.compile(
    r"\[\[(?=#?[^\s|#\]])([^\[\]\n\\%<|#]*+)#?([^\[\]\n\\%<|]*+)(?:\\?\|([^\[\]\n\\%<]*+))?\]\](?![\](])"
)
"""Its target, fragment and label, where no comment, escape or other bracket has a say."""
_PIPE = re.compile(r"\\?\|")


def wikilink_end(state: InlineState, start: int) -> int | None:
    """Where the wikilink whose `[[` is at `start` ends."""
    text = state.src
    if not text.startswith("[[", start) or text.startswith("[[[", start):
        return None
    position: int | None = start + 2
    while position and (stop := _STOP.search(text, position, state.posMax)):
        if stop[0] in COMMENT_OPENERS:
            position = state.excerpt.scanner.comment_end(stop.start())
        elif stop[0] == "\\%":
            position = stop.end()
        elif stop[0] == "]]":
            # To MkDocs, `[[1]](a.md)` is a link whose label has brackets.
            is_label = state.excerpt.source.options.mkdocs and _LINK_TAIL.match(text, stop.end())
            return None if is_label else _end_at(text, start, stop.end())
        else:
            break
    return None


def _end_at(text: str, start: int, end: int) -> int | None:
    # Of a run of `]`, the link takes two and those that pair with its own: the rest close what is around it.
    surplus = text.count("]", start, end) - text.count("[", start, end)
    while surplus > 0 and text[end - 3] == "]":
        end, surplus = end - 1, surplus - 1
    is_citation = text.startswith(("(http://", "(https://"), end)  # [[1]](https://…)
    return end if text[start + 2 : end - 2].strip(" \t|#") and not is_citation else None


def wikilink(state: InlineState) -> bool:
    is_embed = state.src[state.pos] == "!"
    start = state.pos + is_embed
    excerpt = state.excerpt
    if (plain := _PLAIN.match(state.src, start)) and (end := plain.end()) <= state.posMax:
        target, fragment, label = plain.groups("")
    elif end := wikilink_end(state, start) or 0:
        address, *labels = _PIPE.split(excerpt.masked(start + 2, end - 2))
        target, _, fragment = address.partition("#")
        fragment, label = unmasked(fragment), unmasked("|".join(labels)).replace("\\%", "%")
    else:
        return False
    name, source = target.replace(MASK, "").strip(), excerpt.source
    first, last = (start + 2, start + 2 + len(name)) if name == target else trimmed_span(target, start + 2)
    span = excerpt.span(state.pos, end)
    reference = Reference("wiki", name, fragment.strip(), source.line_at(span[0]), excerpt.span(first, last))
    kind = "wiki_embed" if is_embed else "wikilink"
    state.emit(kind, end, label.strip(), reference=source.placed(reference), span=span)
    return True
