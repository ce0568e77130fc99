"""An attribute list as HTML, through the same allow-list as an author's tags."""

from markdown_it.token import Token

from site_builder.markdown.allow_list import URL_ATTRIBUTES
from site_builder.markdown.model import Id, Part
from site_builder.markdown.render.output import Output
from site_builder.markdown.sanitiser import clean_attributes

_NEVER = (*URL_ATTRIBUTES, "srcset", "id")
"""An address here would bypass the check of links. The id is a slot."""


def allowed(token: Token, tag: str, own_class: str = "") -> dict[str, str]:
    typed = {name: value for name, value in token.meta.get("attributes", {}).items() if name not in _NEVER}
    attributes = (clean_attributes(tag, typed) if typed else None) or {}
    classes = f"{own_class} {attributes.pop('class', '')}".strip()
    return ({"class": classes} if classes else {}) | attributes


def identity(token: Token, output: Output) -> tuple[Part, ...]:
    """The `id` attribute, with the space before it."""
    name = token.meta.get("attributes", {}).get("id")
    return (' id="', Id(output.findings.ids.claim(name)), '"') if name else ()
