"""The block rules in the order in which they are tried, each only on a line that starts as it requires."""

from collections.abc import Sequence
from typing import NamedTuple

from markdown_it import rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock

from site_builder.markdown.rules.callout import callout
from site_builder.markdown.rules.definition import definition
from site_builder.markdown.rules.fence import fence, indented_code
from site_builder.markdown.rules.footnote import footnote_definition
from site_builder.markdown.rules.heading import heading
from site_builder.markdown.rules.html import html_block
from site_builder.markdown.rules.maths import maths_block
from site_builder.markdown.rules.paragraph import commented_paragraph, paragraph
from site_builder.markdown.rules.quote import quote
from site_builder.markdown.rules.table import table


class _Rule(NamedTuple):
    read: RuleFuncBlockType
    starts: str | None
    """The characters that its first line can start with. None for any."""
    interrupts: tuple[str, ...] = ()
    """The blocks that it ends without a blank line, by markdown-it's names."""


_TEXT = ("paragraph", "reference")
_TEXT_AND_QUOTES = (*_TEXT, "blockquote")
_ALL = (*_TEXT_AND_QUOTES, "list")
_RULES = {
    "callout": _Rule(callout, "["),
    "commented_paragraph": _Rule(commented_paragraph, "%<"),
    "maths": _Rule(maths_block, "$", _TEXT_AND_QUOTES),
    "table": _Rule(table, None, _TEXT),
    "code": _Rule(indented_code, None),
    "fence": _Rule(fence, "`~", _ALL),
    "blockquote": _Rule(quote, ">", _ALL),
    "hr": _Rule(rules_block.hr, "*-_", _ALL),
    "list": _Rule(rules_block.list_block, "*+-0123456789", _TEXT_AND_QUOTES),
    "footnote": _Rule(footnote_definition, "[", _TEXT_AND_QUOTES),
    "reference": _Rule(definition, "["),
    "html_block": _Rule(html_block, "<", _TEXT_AND_QUOTES),
    "heading": _Rule(heading, "#", _TEXT_AND_QUOTES),
    "paragraph": _Rule(paragraph, None),
}


class BlockRules(Ruler[RuleFuncBlockType]):
    """Gives markdown-it each chain of rules as one rule."""

    def __init__(self) -> None:
        super().__init__()
        chains = {name: [rule for rule in _RULES.values() if name in rule.interrupts] for name in _ALL}
        chains[""] = list(_RULES.values())
        self._chains = {name: [_first_of(chain)] for name, chain in chains.items()}

    def getRules(self, chainName: str = "") -> list[RuleFuncBlockType]:
        return self._chains[chainName]

    def get_active_rules(self) -> list[str]:
        return list(_RULES)


def _first_of(rules: Sequence[_Rule]) -> RuleFuncBlockType:
    general = [rule.read for rule in rules if rule.starts is None]
    by_start = {
        start: [rule.read for rule in rules if rule.starts is None or start in rule.starts]
        for start in "".join(rule.starts or "" for rule in rules)
    }

    def read(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        for rule in by_start.get(state.src[start : start + 1], general):  # noqa: SIM110 (`any` is slower)
            if rule(state, line, end, silent):
                return True
        return False

    return read
