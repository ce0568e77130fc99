"""What has to be known of the whole note, snippets and all, before any of it is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it.token import Token

from site_builder.markdown.mkdocs.anchors import Anchors, slug
from site_builder.markdown.mkdocs.render.abbreviations import Abbreviations
from site_builder.markdown.render.hidden_html import without_hidden
from site_builder.markdown.render.inline import plain_text
from site_builder.markdown.render.output import Findings


@dataclass(slots=True)
class Survey:
    anchors: Anchors
    style: str
    reserved: set[str]
    """What headings and attribute lists will call themselves."""
    tab_sets: int = 0


def survey(tokens: Sequence[Token], findings: Findings) -> Survey:
    assert findings.source.options.mkdocs
    style, shown = findings.source.options.mkdocs.anchors, list(_shown(tokens))
    if titles := {token.meta["term"]: token.content for token in shown if token.type == "abbreviation"}:
        findings.text_html = Abbreviations(titles, findings.source.budget).html
    ids = {name for token in shown if (name := token.meta.get("attributes", {}).get("id"))}
    headings = (shown[index + 1] for index, token in enumerate(shown) if token.type == "heading_open")
    return Survey(Anchors(set(ids)), style, ids | {heading_slug(each.children or (), style) for each in headings})


def heading_slug(tokens: Sequence[Token], style: str) -> str:
    return slug(plain_text([token for token in tokens if token.type != "emoji"]), style)


def _shown(tokens: Sequence[Token]) -> Iterator[Token]:
    """Every token, at any depth. On the way, snippets lose what is hidden in them."""
    for token in tokens:
        yield token
        yield from _shown(token.children or ())
        for included in filter(None, token.meta.get("included", ())):
            included.tokens = without_hidden(included.tokens, included.source)
            yield from _shown(included.tokens)
