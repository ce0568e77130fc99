"""Gives the properties that Pressmark knows their meaning."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from site_builder import material
from site_builder.diagnostics import Diagnostic, error
from site_builder.source.config import NoteType, Site
from site_builder.source.model import Audience, Mention, Properties, Veto
from site_builder.source.names import fold
from site_builder.source.property_text import statuses, without_comments
from site_builder.source.theme_settings import Part
from site_builder.source.veto_values import BINDING, is_veto
from site_builder.source.yaml_nodes import InvalidYaml, Node

_TEXTS = ("title", "summary", "type", "status", "updated", "permalink")
_LISTS = ("tags", "aliases", "related", "supersedes", "superseded_by")
_KNOWN = frozenset((*_TEXTS, *_LISTS, "description", "source", "draft", "publish", "visibility"))
_ALWAYS_SHOWN = frozenset((*_TEXTS, "description", "tags", "aliases"))
_COMMA_SEPARATED = re.compile(r"(?:\[\[[^\[\]]*\]\]|[^,])+")
_MOST_CLASSES = 50
# The others are the page's own, whose styles and scripts would take the article for a part of the page.
_CLASS = re.compile(r"(?!(?:md|site|reader|editor|desk|flow|search)(?:-|\Z))[\w-]{1,100}")
_TAG = re.compile(r"[^\s,，、#]+")


def read_properties(frontmatter: Node) -> Properties:
    if not isinstance(frontmatter.value, dict):
        raise InvalidYaml("Each line must be `name: value`, with a plain colon and a space after it.", frontmatter.line)
    known: dict[str, Node] = {}
    for name, node in frontmatter.value.items():
        if name.lower() in _KNOWN and known.setdefault(name.lower(), node) is not node:
            raise InvalidYaml(f'It sets "{name.lower()}" twice, in different letter case. Keep one.', node.line)

    def text(name: str) -> str:
        return known[name].text() if name in known else ""

    def mentions(name: str, commas: bool = False) -> tuple[Mention, ...]:
        node = known.get(name, Node("", 0))
        if commas and isinstance(node.value, str):
            parts = _COMMA_SEPARATED.findall(without_comments(node.value))
            node = Node([Node(part, node.line) for part in parts], node.line)
        return tuple(Mention(*scalar) for scalar in node.scalars())

    summary = "summary" if text("summary") else "description"
    taken = {*_TEXTS, *_LISTS, summary}
    return Properties(
        title=text("title"),
        summary=text(summary),
        type=text("type"),
        status=text("status"),
        updated=text("updated"),
        permalink=text("permalink"),
        tags=tuple(dict.fromkeys(_TAG.findall(without_comments(text("tags"))))),
        aliases=tuple(alias.text for alias in mentions("aliases", commas=True)),
        related=mentions("related", commas=True),
        supersedes=mentions("supersedes"),
        superseded_by=mentions("superseded_by"),
        others={name: node.plain() for name, node in frontmatter.value.items() if name.lower() not in taken},
        lines={name.lower(): node.line for name, node in frontmatter.value.items()},
        nodes=frontmatter.value,
    )


def value_of(properties: Properties, name: str) -> Any:
    """Of any property, by its name in any letter case. None or empty if it is not set."""
    name = name.lower()
    if name in _TEXTS or name in _LISTS:
        return getattr(properties, name)
    fallback = properties.summary if name == "description" else None
    return next((value for key, value in properties.others.items() if key.lower() == name), fallback)


def css_classes(properties: Properties) -> tuple[str, ...]:
    words = _words(properties, "cssclasses", "cssclass")
    return tuple(dict.fromkeys(filter(_CLASS.fullmatch, words)))[:_MOST_CLASSES]


def hidden_parts(properties: Properties) -> tuple[str, ...]:
    """Of the page around the note, from `hide`."""
    return tuple(sorted(set(_words(properties, "hide")).intersection(get_args(Part))))


def page_icon(properties: Properties) -> str:
    return next(filter(material.icon, _words(properties, "icon")[:1]), "")


def _words(properties: Properties, *names: str) -> list[str]:
    nodes = (node for name, node in properties.nodes.items() if name.lower() in names)
    return [word for node in nodes for word in re.split(r"[\s,]+", without_comments(node.text()))]


def may_show(name: str, audience: Audience, site: Site) -> bool:
    """Whether a property of this name can shape what the audience sees."""
    return audience == "internal" or fold(name) in _ALWAYS_SHOWN or site.lists(name)


def veto(properties: Properties, audience: Audience) -> Veto | None:
    """The property that keeps a note from this audience. A value that is not understood vetoes."""
    names, lines = BINDING[audience], properties.lines
    found = [Veto(name, lines[name]) for name in names if name in lines and _vetoes(properties, name)]
    return next((each for each in (*found, *properties.near_vetoes) if each.name in names), None)


def _vetoes(properties: Properties, name: str) -> bool:
    if name == "status":
        return is_veto(name, statuses(properties.status), is_sure=True)
    value = value_of(properties, name)
    words = {fold(str(item)).strip() for item in (value if value and isinstance(value, list) else [value or ""])}
    return is_veto(name, words, is_sure=True)


def type_problems(properties: Properties, types: Mapping[str, NoteType], path: str) -> Iterator[Diagnostic]:
    for name, rules in types.items():
        if not properties.type or fold(name) != fold(properties.type):
            continue
        for required in rules.required:
            if not value_of(properties, required):
                message = f'A note of type "{name}" needs the property "{required}". Add it to the frontmatter.'
                yield error("property_missing", message, path, properties.lines["type"])
        if properties.status and rules.statuses and fold(properties.status) not in map(fold, rules.statuses):
            message = f'"{properties.status}" is no status of type "{name}". Use one of: {", ".join(rules.statuses)}.'
            yield error("status_invalid", message, path, properties.lines["status"])
