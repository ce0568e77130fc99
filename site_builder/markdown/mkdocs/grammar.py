"""Obsidian's rules with MkDocs' among them, less those of the extensions that a project does without."""

from collections.abc import Sequence
from functools import lru_cache

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from site_builder.forms import Snippet
from site_builder.markdown.block_rules import ALL, RULES, TEXT, TEXT_AND_QUOTES, Rule
from site_builder.markdown.grammar import INLINE_RULES, Blocks, Grammar
from site_builder.markdown.mkdocs.rules import arithmatex, attribute_list, marks, snippet
from site_builder.markdown.mkdocs.rules.abbreviation import abbreviation
from site_builder.markdown.mkdocs.rules.admonition import admonition
from site_builder.markdown.mkdocs.rules.code import fence, indented_code
from site_builder.markdown.mkdocs.rules.definition_list import definition_list
from site_builder.markdown.mkdocs.rules.heading import heading
from site_builder.markdown.mkdocs.rules.html import html_block
from site_builder.markdown.mkdocs.rules.keys import keys
from site_builder.markdown.mkdocs.rules.link_definition import link_definition
from site_builder.markdown.mkdocs.rules.lists import list_block
from site_builder.markdown.mkdocs.rules.metadata import metadata
from site_builder.markdown.mkdocs.rules.plugin_block import plugin_block
from site_builder.markdown.mkdocs.rules.short_code import short_code
from site_builder.markdown.mkdocs.rules.slash_block import slash_block
from site_builder.markdown.mkdocs.rules.tab import tab
from site_builder.markdown.mkdocs.snippets.files import SnippetFiles
from site_builder.markdown.mkdocs.states import MkDocsBlockState, MkDocsInlineState, mkdocs_state
from site_builder.markdown.rules.emphasis import delimiters
from site_builder.markdown.source import Source
from site_builder.markdown.states import InlineRule


class _Blocks(Blocks):
    def tokenize(self, state: StateBlock, startLine: int, endLine: int) -> None:
        own = mkdocs_state(state)
        outer, own.slack = own.slack, state.tokens[-1].meta.get("slack", 0) if state.tokens else 0
        super().tokenize(state, startLine, endLine)
        own.slack = outer


class _Grammar(Grammar):
    block_state = MkDocsBlockState
    inline_state = MkDocsInlineState

    def read_inlines(self, tokens: list[Token]) -> None:
        super().read_inlines(tokens)
        for token in tokens:
            for included in filter(None, token.meta.get("included", ())):
                self.read_inlines(included.tokens)
        attribute_list.attach(tokens)


def _block_rules(without: tuple[str, ...]) -> dict[str, Rule]:
    rules = {
        "metadata": Rule(metadata, None),
        "callout": RULES["callout"],
        "commented_paragraph": RULES["commented_paragraph"],
        "snippet": Rule(snippet.snippet, "-", TEXT_AND_QUOTES),
        "admonition": Rule(admonition, "!?", TEXT_AND_QUOTES),
        "tab": Rule(tab, "=", TEXT_AND_QUOTES),
        "slash_block": Rule(slash_block, "/", TEXT_AND_QUOTES),
        "plugin_block": Rule(plugin_block, ":", TEXT_AND_QUOTES),
        "def_list": Rule(definition_list, ":", TEXT),
        "abbr": Rule(abbreviation, "*", TEXT),
        "arithmatex": Rule(arithmatex.block, "\\"),
    } | RULES
    rules |= {
        "code": Rule(indented_code, None),
        "fence": Rule(fence, "`~", ALL),
        "list": RULES["list"]._replace(read=list_block),
        "reference": Rule(link_definition, "[", ("paragraph",)),
        "html_block": RULES["html_block"]._replace(read=html_block),
        "heading": RULES["heading"]._replace(read=heading),
    }
    left_out = {*without, "maths"} if "arithmatex" in without else without
    return {name: rule for name, rule in rules.items() if name not in left_out}


def _inline_rules(without: tuple[str, ...]) -> dict[str, tuple[InlineRule, ...]]:
    def of(extension: str, *rules: InlineRule) -> tuple[InlineRule, ...]:
        return () if extension in without else rules

    rules = {
        **INLINE_RULES,
        # Its attribute lists and its bold look at the marks that are open.
        "*": (delimiters,),
        "_": (delimiters,),
        "\\": (*of("arithmatex", arithmatex.inline), *INLINE_RULES["\\"]),
        "$": of("arithmatex", *INLINE_RULES["$"]),
        "#": of("tag", *INLINE_RULES["#"]),
        "=": of("mark", *INLINE_RULES["="]),
        "~": of("tilde", marks.subscript, *INLINE_RULES["~"]),
        "^": (*INLINE_RULES["^"], *of("caret", marks.caret)),
        "{": of("attr_list", attribute_list.attribute_list),
        ":": of("emoji", short_code),
        "+": of("keys", keys),
        ";": (snippet.escape,),
    }
    return rules | {start: tuple(map(attribute_list.noting_start, rules[start])) for start in "`*_=~^"}


@lru_cache(maxsize=8)
def _grammar(without: tuple[str, ...]) -> _Grammar:
    grammar = _Grammar(_Blocks(), _block_rules(without), _inline_rules(without))
    grammar.inline.ruler2.after("emphasis", "marks", marks.pair_marks)
    return grammar


def tokenize(source: Source, snippets: Sequence[Snippet], *, opens_file: bool = False) -> list[Token]:
    """The blocks of every snippet are read before any text, since a definition in one serves the whole note."""
    assert source.options.mkdocs
    grammar = _grammar(source.options.mkdocs.without)
    files = SnippetFiles(snippets, grammar, source.options)
    tokens = grammar.read_blocks(source, snippets=files, may_have_metadata=opens_file)
    tokens += snippet.appended(source, files, source.options.mkdocs.append)
    grammar.read_inlines(tokens)
    return tokens
