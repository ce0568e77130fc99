"""Finds MkDocs' syntax in a note that is read without it."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from site_builder.markdown.source import Source

_SIGNS = ("!!!", "???", '=== "', "-8<-", "{", " markdown", ":material-", ":octicons-", ":fontawesome-", "*[")
_TYPES = "note|abstract|info|tip|success|question|warning|failure|danger|bug|example|quote|important|hint|caution"
# `!!! Call the bank` is an ordinary note's way to shout, so a header counts only with a known type or a title.
_SYNTAX = re.compile(
    rf"""^(?:(?:!!!|\?\?\?\+?)\ ?(?:(?i:{_TYPES})(?:\ inline(?:\ end)?)?|[\w\ -]{{0,80}}"[^\n]*")
        |===[!+]{{0,2}}\ "[^\n]*" | -{{1,9}}8<-{{1,9}}\ ["'][^\n]*["'])[ \t]*$
    |^\*\[[^\]\n]{{1,100}}\]:\ \S
    |(?:\)|^)\{{:?\ ?(?:[.\#][A-Za-z][\w-]*+\ ?[.\#}}]|(?:width|target|align|loading)=)
    |:(?:material|octicons|fontawesome)-[a-z0-9-]{{1,80}}:""",
    re.MULTILINE | re.VERBOSE,
)
_HEADING_ID = re.compile(r" \{:? ?#[A-Za-z][\w-]*+ ?\}\Z")
_MARKDOWN_ATTRIBUTE = re.compile(r"""\smarkdown(?:=["']?(?:1|span|block)["']?)?[\s>]""")


def warn_of_mkdocs_syntax(tokens: Sequence[Token], source: Source) -> None:
    signs = [sign for sign in _SIGNS if sign in source.text]
    if signs and (line := next(_lines(tokens, source, signs), None)):
        message = (
            "this looks like MkDocs' syntax, which is shown as typed. "
            "To have it read, set `mkdocs = true` under [markdown] in pressmark.toml"
        )
        source.report("warning", "mkdocs_syntax", message, line)


def _lines(tokens: Sequence[Token], source: Source, signs: Sequence[str]) -> Iterator[int]:
    for index, block in enumerate(tokens):
        if not block.children or not block.map or not any(map(block.content.__contains__, signs)):
            continue
        prose = "".join(map(_as_prose, block.children))
        is_heading = tokens[index - 1].type == "heading_open"
        if found := _SYNTAX.search(prose) or (is_heading and _HEADING_ID.search(prose)):
            typed = block.content.find(found[0].lstrip(")")[:4])
            yield block.map[0] + 1 + block.content.count("\n", 0, max(typed, 0))
        for tag in block.children:
            if tag.type == "html_tag" and _MARKDOWN_ATTRIBUTE.search(re.sub(r'"[^"]{6,}"', "", tag.content)):
                yield source.line_at(tag.meta["span"][0])


def _as_prose(token: Token) -> str:
    if token.type in ("text", "tag"):
        return token.content if token.type == "text" else f"#{token.content}"
    return {"softbreak": "\n", "hardbreak": "\n", "link": ")", "image": ")"}.get(token.type, "\0")
