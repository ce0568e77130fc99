"""Making templates, and moving one out of its container."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from site_builder.markdown.model import Embed, Link, Part, Query, Quote, Template

_TAB = 4


def joined(parts: Iterable[Part]) -> Template:
    """With neighbouring texts made one."""
    template: list[Part] = []
    texts: list[str] = []
    for part in parts:
        if isinstance(part, str):
            texts.append(part)
            continue
        if text := "".join(texts):
            template.append(text)
            texts.clear()
        template.append(part)
    if text := "".join(texts):
        template.append(text)
    return tuple(template)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def attribute_text(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())


def dedented(template: Template, indent: str) -> Template:
    """Without the container's prefix on every line but the first."""
    if not indent:
        return template
    parts: list[Part] = []
    for part in template:
        if isinstance(part, str):
            first, *others = part.split("\n")
            parts.append("\n".join([first, *(_without_prefix(line, indent) for line in others)]))
        elif isinstance(part, Link):
            parts.append(replace(part, label=dedented(part.label, indent)))
        elif isinstance(part, Embed | Query | Quote) and part.indent:
            parts.append(replace(part, indent=part.indent.removeprefix(indent)))
        else:
            parts.append(part)
    return tuple(parts)


def indented(template: Template, indent: str) -> Template:
    """For a container with this prefix, on every line but the first."""
    parts: list[Part] = []
    for part in template:
        if isinstance(part, Embed | Query | Quote) and part.indent is not None:
            part = replace(part, indent=indent + part.indent)
        parts.append(part.replace("\n", f"\n{indent}") if isinstance(part, str) else part)
    return tuple(parts)


def quoted(markdown: str, indent: str, width: int = 0) -> str:
    """As a quote within the container whose prefix, and `width` spaces more, start every line but the first."""
    first, *others = markdown.split("\n")
    lines = (_without_prefix(line, indent + " " * width) for line in others)
    return "\n".join([f"> {first}", *(f"{indent}> {line}" if line else f"{indent}>" for line in lines)])


@lru_cache(maxsize=256)
def _prefix_pattern(indent: str) -> re.Pattern[str]:
    *before_quotes, last = indent.split("> ")
    quotes = "".join(f"(?: {{0,{len(spaces) + 3}}}> ?)?+" for spaces in before_quotes)
    return re.compile(f"{quotes} {{0,{len(last)}}}")


def _without_prefix(line: str, indent: str) -> str:
    head = line[: len(line) - len(line.lstrip(" \t>"))]
    prefix = _prefix_pattern(indent).match(head.expandtabs(_TAB))
    columns = prefix.end() if prefix else 0
    # Tabs past the prefix may be code's own, so they stay unless the prefix ends within one.
    taken = width = 0
    while width < columns:
        width += _TAB - width % _TAB if head[taken] == "\t" else 1
        taken += 1
    return line[taken:] if width == columns else head.expandtabs(_TAB)[columns:] + line[len(head) :]
