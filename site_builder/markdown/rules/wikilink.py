"""`[[Note#Heading|label]]` and `![[file|100]]`."""

import re

from site_builder.markdown.model import Reference
from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.source import MASK, trimmed_span, unmasked
from site_builder.markdown.states import InlineState

_STOP = re.compile(r"\]\](?!\])|\[\[|\n|\\%|%%|<!--")
_LINK_TAIL = re.compile(r"\([^\s().#/]*+[.#/][^\s()]*+\)")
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
    end = wikilink_end(state, start)
    if end is None:
        return False
    address, *labels = _PIPE.split(state.excerpt.masked(start + 2, end - 2))
    target, _, fragment = address.partition("#")
    excerpt = state.excerpt
    reference = Reference(
        "wiki",
        unmasked(target).strip(),
        fragment.replace(MASK, "").strip(),
        excerpt.source.line_at(excerpt.offset(start)),
        excerpt.span(*trimmed_span(target, start + 2)),
    )
    label = unmasked("|".join(labels)).replace("\\%", "%").strip()
    state.emit("wiki_embed" if is_embed else "wikilink", end, label, reference=excerpt.source.placed(reference))
    return True
