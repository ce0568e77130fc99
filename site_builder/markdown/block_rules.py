"""The block rules in the order in which they are tried, each only on a line that starts as it requires."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import Ruler

from site_builder.markdown.rules.callout import callout
from site_builder.markdown.rules.definition import definition
from site_builder.markdown.rules.fence import fence, indented_code
from site_builder.markdown.rules.footnote import footnote_definition
from site_builder.markdown.rules.heading import heading
from site_builder.markdown.rules.html import html_block
from site_builder.markdown.rules.lists import list_block, thematic_break
from site_builder.markdown.rules.maths import maths_block
from site_builder.markdown.rules.paragraph import commented_paragraph, paragraph
from site_builder.markdown.rules.quote import quote
from site_builder.markdown.rules.table import table
from site_builder.markdown.states import BlockState

BlockRule = Callable[[BlockState, int, int, bool], bool]


class Rule(NamedTuple):
    read: BlockRule
    starts: str | None
    """The characters that its first line can start with. None for any."""
    interrupts: tuple[str, ...] = ()
    """The blocks that it ends without a blank line, by markdown-it's names."""
    needs_bar_or_indent: bool = False
    """Its first line holds a `|`, or is indented like code. Most lines are spared it."""


TEXT = ("paragraph", "reference")
TEXT_AND_QUOTES = (*TEXT, "blockquote")
ALL = (*TEXT_AND_QUOTES, "list")
RULES = {
    "callout": Rule(callout, "["),
    "commented_paragraph": Rule(commented_paragraph, "%<"),
    "maths": Rule(maths_block, "$", TEXT_AND_QUOTES),
    "table": Rule(table, None, TEXT, needs_bar_or_indent=True),
    "code": Rule(indented_code, None, needs_bar_or_indent=True),
    "fence": Rule(fence, "`~", ALL),
    "blockquote": Rule(quote, ">", ALL),
    "hr": Rule(thematic_break, "*-_", ALL),
    "list": Rule(list_block, "*+-0123456789", TEXT_AND_QUOTES),
    "footnote": Rule(footnote_definition, "[", TEXT_AND_QUOTES),
    "reference": Rule(definition, "["),
    "html_block": Rule(html_block, "<", TEXT_AND_QUOTES),
    "heading": Rule(heading, "#", TEXT_AND_QUOTES),
    "paragraph": Rule(paragraph, None),
}


class BlockRules(Ruler[RuleFuncBlockType]):
    """Gives markdown-it each chain of rules as one rule."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        super().__init__()
        self._names = list(rules)
        chains = {name: [rule for rule in rules.values() if name in rule.interrupts] for name in ALL}
        chains[""] = list(rules.values())
        self._chains = {name: [_first_of(chain)] for name, chain in chains.items()}

    def getRules(self, chainName: str = "") -> list[RuleFuncBlockType]:
        return self._chains[chainName]

    def get_active_rules(self) -> list[str]:
        return self._names


def _by_start(rules: Sequence[Rule]) -> tuple[dict[str, list[BlockRule]], list[BlockRule]]:
    """The rules for each first character, and for any other."""
    by_start = {
        start: [rule.read for rule in rules if rule.starts is None or start in rule.starts]
        for start in "".join(rule.starts or "" for rule in rules)
    }
    return by_start, [rule.read for rule in rules if rule.starts is None]


def _first_of(rules: Sequence[Rule]) -> RuleFuncBlockType:
    every, usual = _by_start(rules), _by_start([rule for rule in rules if not rule.needs_bar_or_indent])

    def read(state: BlockState, line: int, end: int, silent: bool) -> bool:
        text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
        by_start, general = every if "|" in text or state.sCount[line] - state.blkIndent >= 4 else usual
        for rule in by_start.get(text[:1], general):  # noqa: SIM110 (`any` is slower)
            if rule(state, line, end, silent):
                return True
        return False

    return cast(RuleFuncBlockType, read)
