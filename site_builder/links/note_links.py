"""Turns the links of one note into values, which hold nothing of a file outside the audience."""

import re
from collections.abc import Callable

from site_builder.links.outline import Text
from site_builder.links.resolver import Destination, ToAttachment, ToDocument, base_at
from site_builder.markdown import model
from site_builder.markdown.model import Reference
from site_builder.query.text_links import TypedLink, default_label
from site_builder.query.values import Link

Resolve = Callable[[Text, Reference], Destination]

_NO_NAME = re.compile(r"[\[\]|#\n]")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class Lookups:
    """All that one note's facts ask about other files, with the answers."""

    def __init__(self, resolve: Resolve, leads_to: Callable[[str], str]) -> None:
        """`leads_to` gives the path of the audience's file that a name means from the vault's root, or nothing."""
        self._resolve, self._leads_to = resolve, leads_to
        self._destinations: dict[tuple[Text, Reference], Destination] = {}
        self._paths: dict[str, str] = {}

    def resolve(self, text: Text, reference: Reference) -> Destination:
        found = self._destinations[text, reference] = self._resolve(text, reference)
        return found

    def leads_to(self, name: str) -> str:
        path = self._paths[name] = self._leads_to(name)
        return path

    def agree_with(self, other: "Lookups") -> bool:
        return all(self._resolve(*asked) == found for asked, found in other._destinations.items()) and all(
            self._leads_to(name) == path for name, path in other._paths.items()
        )


def link_value(destination: Destination, reference: Reference, display: str, *, is_embed: bool) -> Link:
    """One that leads nowhere, or out of the audience, is its label alone."""
    name = default_label(reference.target, reference.fragment)
    if isinstance(destination, ToDocument | ToAttachment):
        return Link(destination.path, name, "" if display == name else display, reference.fragment, is_embed)
    return Link("", display.strip() if display else name)


def reference_of(typed: TypedLink) -> Reference:
    return Reference(typed.syntax, typed.target, typed.fragment, 1, (0, 0))


def slot_link(slot: model.Link | model.Embed | model.Url, text: Text, resolve: Resolve) -> Link:
    """Of a slot of the Markdown."""
    destination = resolve(text, slot.reference)
    if isinstance(slot, model.Link):
        label = "".join(part if isinstance(part, str) else getattr(part, "alt", "") for part in slot.label)
        return link_value(destination, slot.reference, _ESCAPE.sub(r"\1", label) or " ", is_embed=False)
    is_embed = isinstance(slot, model.Embed)
    display = str(slot.width or slot.alt) if isinstance(slot, model.Embed) else ""
    link = link_value(destination, slot.reference, display, is_embed=is_embed)
    # The page does not name a file that it cannot show, nor a Base, of which it shows only results.
    return Link("", "") if not link.path or (is_embed and base_at(destination)) else link


def spelled(link: Link, target: str, leads_to: Callable[[str], str]) -> str:
    """As a wikilink that leads to the same file from the vault's root, by the `target` as typed if that does."""
    if not link.path:
        is_safe = link.name and not _NO_NAME.search(link.name) and not leads_to(link.name)
        return f"[[{link.name}]]" if is_safe else link.name
    address = target if target and leads_to(target) == link.path else link.path
    label = link.display or ("" if address == target else link.name)
    fragment, alias = f"#{link.fragment}" if link.fragment else "", f"|{label}" if label else ""
    return f"{'!' if link.is_embed else ''}[[{address}{fragment}{alias}]]"
