"""Cutting and changing texts so that what was Markdown stays Markdown, and what was plain text stays text."""

import re
from collections.abc import Callable

from site_builder.query.run import Run
from site_builder.query.values import Markup, as_markdown, concatenated

Cut = Callable[[int, int], str]
"""Gives a slice. Neither end may be negative."""

_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]|!?\[([^\[\]]*+)\]\((?:[^()]|\([^()]*+\))*+\)")


def is_all_markdown(text: str) -> bool:
    return isinstance(text, Markup) and text.markdown == text


def like(source: str, text: str) -> str:
    """A text that was made from `source` alone. If any of that was plain, all of this is."""
    return Markup(text) if is_all_markdown(source) else text


def converted(text: str, convert: Callable[[str], str]) -> str:
    """For a change that leaves numeric entities as they are, such as one of letter case."""
    return Markup(convert(text), convert(text.markdown)) if isinstance(text, Markup) else convert(text)


def cutter(run: Run, text: str) -> Cut:
    if not isinstance(text, Markup):
        return lambda start, end: text[start:end]
    if text.markdown == text:
        return lambda start, end: Markup(text[start:end])
    run.spend(len(text))
    markdown, offsets = text.markdown, _offsets(text, text.markdown)

    def cut(start: int, end: int) -> str:
        end = min(end, len(text))
        first = next((index for index in range(start, end) if index in offsets), end)
        last = next((index for index in range(end, first, -1) if index in offsets), first)
        if first == last:
            return text[start:end]
        # What is left of a link that was cut is plain text.
        whole = Markup(text[first:last], markdown[offsets[first] : offsets[last]])
        return concatenated((text[start:first], whole, text[last:end]))

    return cut


def _offsets(text: str, markdown: str) -> dict[int, int]:
    """For each position at which the text can be cut, the same position in its Markdown."""
    offsets, here, there = {}, 0, 0
    while here < len(text):
        offsets[here] = there
        entity, link = f"&#{ord(text[here])};", _LINK.match(text, here)
        if markdown.startswith(entity, there) and not text.startswith(entity, here):
            here, there = here + 1, there + len(entity)
        elif link and (spelled := _LINK.match(markdown, there)):
            here, there = link.end(), spelled.end()
        elif link and markdown.startswith(label := as_markdown(link[1] or link[2] or ""), there):
            here, there = link.end(), there + len(label)
        elif markdown.startswith(text[here], there):
            here, there = here + 1, there + 1
        else:
            break
    return offsets | {len(text): len(markdown)}
