"""The formulas of one note, which share its macros and labels."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from site_builder.markdown.anchors import UniqueIds, slug
from site_builder.markdown.budget import CHARACTERS_PER_ELEMENT
from site_builder.markdown.maths import labels, mathjax
from site_builder.markdown.maths.macros import Macros
from site_builder.markdown.maths.mathml import mathml
from site_builder.markdown.maths.tex import Damaged
from site_builder.markdown.model import NOT_TYPED, Id, Link, Part, Reference, Template
from site_builder.markdown.render.templates import escape
from site_builder.markdown.source import Source

_LONGEST_TAG = 100
_WIDE_CHARACTERS = 12
"""A browser does not wrap MathML, so an inline formula of more gets a box that can scroll."""
_TAG = re.compile("<[^>]*>")


class Formulas:
    def __init__(self, source: Source, tokens: Sequence[Token], ids: UniqueIds) -> None:
        self._source, self._ids, self._macros = source, ids, Macros()
        tags = labels.tags_by_label(_formulas(tokens)) if "\\label" in source.text else {}
        self._tags = {label: tag for label, tag in tags.items() if len(tag) <= _LONGEST_TAG}

    def html(self, tex: str, offset: int, *, display: bool) -> Template:
        """Empty if it only defines macros."""
        self._source.budget.require(len(tex))
        anchors = self._anchors(tex) if self._tags else []
        try:
            html = self._drawn(labels.resolved(self._macros.learn(tex), self._tags), display=display)
        except Damaged as reason:
            message = f"this formula is shown as its source ({reason}). Correct it, or write \\$ for a dollar sign"
            self._source.warn("invalid_math", message, offset)
            return (*anchors, f'<code class="math-error">{escape(tex)}</code>')
        if self._tags and (reference := labels.REFERENCE.fullmatch(tex)):
            line = self._source.note_line(self._source.line_at(offset))
            return (Link(Reference("html", "", _anchor(reference[2]), line, NOT_TYPED, is_implied=True), (html,)),)
        return (*anchors, html) if html else ()

    def _anchors(self, tex: str) -> list[Part]:
        names = dict.fromkeys(_anchor(label) for label in labels.LABEL.findall(tex) if label.strip() in self._tags)
        ids = [Id(self._ids.claim(name)) for name in names if name not in self._ids]
        return [part for each in ids for part in ('<span id="', each, '"></span>')]

    def _drawn(self, tex: str, *, display: bool) -> str:
        if not tex.strip():
            return ""
        definitions, packages = self._macros.definitions(tex), mathjax.packages_on_request(self._macros.packages)
        self._source.budget.spend(len(definitions) // CHARACTERS_PER_ELEMENT)
        if not packages and (formula := mathml(tex, definitions, display=display)):
            self._source.budget.spend(formula.count("</"))
            is_wide = not display and len(_TAG.sub("", formula)) > _WIDE_CHARACTERS
            return f'<span class="math-inline">{formula}</span>' if is_wide else formula
        mathjax.check(tex, definitions, self._macros, packages)
        preamble = "".join(f"\\require{{{package}}}" for package in packages) + definitions
        macros = f' data-macros="{escape(preamble)}"' if preamble else ""
        return f'<span class="math-tex"{macros}>{escape(mathjax.with_plain_columns(tex))}</span>'


def _anchor(label: str) -> str:
    return f"eq:{slug(label.replace(':', ' '))}"


def _formulas(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("maths", "maths_block"):
            yield token.content
        elif token.children:
            yield from _formulas(token.children)
