"""The table of contents that a `[TOC]` paragraph stands for."""

from collections.abc import Iterable
from urllib.parse import quote

from site_builder.markdown.render.templates import escape


def contents(headings: Iterable[tuple[int, str, str]]) -> str:
    """Of each heading's level, anchor and title."""
    html, levels = ['<div class="toc">'], list[int]()
    for level, anchor, title in headings:
        while len(levels) > 1 and level <= levels[-2]:
            html.append("</li></ul>")
            levels.pop()
        if levels and level <= levels[-1]:
            html.append("</li>")
            levels[-1] = level
        else:
            html.append("<ul>")
            levels.append(level)
        html.append(f'<li><a href="#{quote(anchor)}">{escape(title)}</a>')
    return "".join(html) + "</li></ul>" * len(levels) + "</div>\n"
