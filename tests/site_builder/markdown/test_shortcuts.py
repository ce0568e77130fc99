"""Our quicker rules give what markdown-it's give, and a shortcut gives what the long way gives."""

import itertools
import random
import re

import pytest
from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.common.normalize_url import normalizeLink
from markdown_it.rules_inline import StateInline

from site_builder.markdown import fitting
from site_builder.markdown.block_rules import RULES
from site_builder.markdown.flanking import flanking
from site_builder.markdown.grammar import INLINE_RULES, Blocks, Grammar
from site_builder.markdown.model import Options
from site_builder.markdown.parser import parse, tokens
from site_builder.markdown.render.addresses import encoded_url
from site_builder.markdown.render.blocks import BlockWriter
from site_builder.markdown.render.document import render
from site_builder.markdown.rules import brackets, code_span, wikilink
from site_builder.markdown.rules.emphasis import delimiters
from site_builder.markdown.source import Source
from site_builder.markdown.states import BlockState

NEVER = re.compile("(?!)")
PREFIXES = [
    "",
    "",
    "- ",
    "- ",
    "* ",
    "1. ",
    "02) ",
    "-",
    "-\t",
    "-     ",
    "  ",
    "  - ",
    "    - ",
    "\t- ",
    "> ",
    ">\t- ",
]
WORDS = [
    *(
        "a",
        "b c",
        " ",
        "  ",
        ".",
        "中",
        "：",
        "*",
        "**",
        "_",
        "__",
        "*i*",
        "**b**",
        "__b__",
        "`",
        "`c`",
        "` c `",
        "`= 1`",
    ),
    *(
        "[[N]]",
        "![[N#h|l]]",
        "[[ a \\| b ]]",
        "[[",
        "]]",
        "[[#",
        "|",
        "[l](a)",
        "](",
        "(",
        ")",
        "%%",
        "\\",
        "www.a.org",
    ),
]
LINES = ["", "", "", "", "-", "---", "* * *", "- - -", "```", "-|-", "%%"]


def notes(count):
    chance = random.Random(0)

    def line():
        if chance.random() < 0.3:
            return chance.choice(LINES)
        return chance.choice(PREFIXES) + "".join(chance.choices(WORDS, k=chance.randrange(6)))

    return ["\n".join(line() for _ in range(chance.randint(1, 7))) for _ in range(count)]


class EveryLineMayRunOn(BlockState):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.may_run_on = set(range(self.lineMax))


def test_notes_come_out_as_they_do_the_long_way(monkeypatch):
    texts = notes(1500)
    quick = [parse(text, Options()) for text in texts]
    for module, name in ((brackets, "_PLAIN_TAIL"), (code_span, "_PLAIN"), (wikilink, "_PLAIN")):
        monkeypatch.setattr(module, name, NEVER)
    grammar = Grammar(
        Blocks(),
        {name: rule._replace(needs_bar_or_indent=False) for name, rule in RULES.items()}
        | {
            "list": RULES["list"]._replace(read=rules_block.list_block),
            "hr": RULES["hr"]._replace(read=rules_block.hr),
        },
        {**INLINE_RULES, "*": (delimiters,), "_": (delimiters,), "\n": (lambda s: rules_inline.newline(s, False),)},
    )
    grammar.block_state = EveryLineMayRunOn
    for text, parsed in zip(texts, quick, strict=True):
        source = Source(text, Options())
        blocks = grammar.read_blocks(source)
        grammar.read_inlines(blocks)
        assert parsed == render(source, blocks, BlockWriter), text


def test_headings_are_those_of_commonmark():
    commonmark = MarkdownIt()
    for parts in itertools.product(("#", " ###", "#######", "    #"), ("", " ", "\t"), ("", "a", "a#"), ("", " ## ")):
        found = [
            [(t.tag, t.content) for t in each("".join(parts))]
            for each in (commonmark.parse, lambda text: tokens(text, Options()))
        ]
        assert found[0] == found[1], parts


def test_marks_open_and_close_as_in_commonmark():
    commonmark, beside = MarkdownIt(), ["", *" \n\xa0\x1ca1é.$«😀"]
    for before, after, splits_words in itertools.product(beside, beside, (True, False)):
        scanned = StateInline(f"{before}*{after}", commonmark, {}, []).scanDelims(len(before), splits_words)
        assert flanking(before, after, splits_words, False) == scanned[:2], (before, after)


def test_addresses_are_encoded_as_by_markdown_it():
    chance = random.Random(0)
    parts = [*"a.-/?#@:%[é _", "%2F", "%g1", "b.org", "x" * 64]
    for _ in range(3000):
        url = "https://a" + "".join(chance.choices(parts, k=chance.randrange(6)))
        assert encoded_url(url) == normalizeLink(url)


@pytest.mark.parametrize("prefix", ["", "   ", "    ", "\t", "> ", "- ", "- a\n  "])
def test_only_a_fence_at_the_top_level_is_closed(prefix):
    text = f"{prefix}```\n"
    assert fitting.closed(text) == (f"{text}```\n" if prefix in ("", "   ") else text)
