"""Dataview's grammar. The lexer tries only what may come next, so most keywords can also be the names of fields."""

from functools import cache

from lark import Lark

from site_builder.query.dataview.fields import TAG, WIKILINK
from site_builder.query.dataview.literals import DATE, DATE_NAMES, DURATION, NUMBER, QUOTED

# Letters of any script, emoji, digits, `_` and `-`: all but white space and the usual punctuation.
_LETTER = r"[^\s\x00-,./:-@\[-^`{-\x7f\u200b\u2010-\u203b\u3001-\u3003\u3008-\u3011\ufeff\uff01-\uff0f\uff1a-\uff20]"
WORD = rf"(?![0-9-]){_LETTER}++"


def _keyword(pattern: str) -> str:
    return rf"(?i:{pattern})(?!{_LETTER})"


RESERVED = _keyword(r"from|where|limit|flatten|group\s+by")
_AFTER_A_FIELD = rf"\s*+(?:\Z|[,.+*%=<>&|]|/(?!/)|{RESERVED}|{_keyword('as')})"

_KEYWORDS = {
    **{f"_{word}": _keyword(word) for word in ("LIST", "TABLE", "TASK", "CALENDAR", "WHERE", "LIMIT", "FLATTEN", "AS")},
    "FROM": _keyword("from"),
    "WITHOUT_ID": _keyword(r"without\s+id"),
    "_GROUP_BY": _keyword(r"group\s+by"),
    # Straight after LIST or TABLE it could be a field.
    "_SORT": _keyword("sort") + f"(?!{_AFTER_A_FIELD})",
    "DIRECTION": _keyword("ascending|descending|asc|desc"),
    "JOIN": _keyword("and|or") + "|[&|]",
    "CONSTANT": _keyword("true|false|null"),
    "_OUTGOING": _keyword("outgoing"),
    "DATE": rf"(?i:date)\s*\(\s*(?:{DATE}|(?i:{'|'.join(DATE_NAMES)}))\s*\)",
    "DURATION": rf"(?i:dur\s*\(\s*{DURATION}\s*\))",
    "PARAMETERS": rf"\(\s*+(?:{WORD}(?:\s*+,\s*+{WORD})*+)?\s*+\)\s*+=>",
    "LINK": WIKILINK,
    "SOURCE_LINK": WIKILINK.removeprefix("!?"),
}
_OTHERS = {
    "NAME": f"(?!{RESERVED}){WORD}",
    "KEY": WORD,
    "NUMBER": NUMBER,
    "STRING": QUOTED,
    "TAG": TAG,
    "COMPARISON": "[<>!]=|[<>=]",
    "PLUS": "[+-]",
    "TIMES": "[*%]|/(?!/)",
    "_WITHOUT": "[!-]",
    "SPACE": r"[\s\u200b\ufeff]+|//[^\n]*",
}

_RULES = r"""
query: header (from_ | command)*
inline: term

header: _LIST [WITHOUT_ID] term?                  -> list_header
      | _TABLE [WITHOUT_ID] (named ("," named)*)? -> table_header
      | _TASK                                     -> task_header
      | _CALENDAR named                           -> calendar_header

from_: FROM source
command: _WHERE term                    -> where
       | _SORT sort_key ("," sort_key)* -> sort
       | _GROUP_BY named                -> group_by
       | _FLATTEN named                 -> flatten
       | _LIMIT term                    -> limit
sort_key: term [DIRECTION]
named: term [_AS key]
term: expression
key: KEY | STRING

?source: one_source (JOIN one_source)*
?one_source: TAG                           -> tag_source
           | STRING                        -> path_source
           | SOURCE_LINK                   -> incoming_source
           | _OUTGOING "(" SOURCE_LINK ")" -> outgoing_source
           | _WITHOUT one_source           -> negated_source
           | "(" source ")"

?expression: logical | PARAMETERS expression -> lambda_
?logical: comparison (JOIN comparison)*
?comparison: sum | comparison COMPARISON sum -> binary
?sum: product | sum PLUS product             -> binary
?product: unary | product TIMES unary        -> binary
?unary: postfix | "!" unary                  -> negation
?postfix: atom
        | postfix "." KEY                                 -> member
        | postfix "[" expression "]"                      -> index
        | postfix "(" (expression ("," expression)*)? ")" -> call
?atom: NAME     -> name
     | NUMBER   -> number
     | STRING   -> string
     | CONSTANT -> constant
     | DATE     -> date
     | DURATION -> duration
     | LINK     -> link
     | "[" (expression ("," expression)*)? "]" -> list_of
     | "{" (entry ("," entry)*)? "}"           -> object_of
     | "(" expression ")"
entry: key ":" expression

%ignore SPACE
"""


@cache
def parser() -> Lark:
    terminals = "".join(
        f"{name}.{priority}: /{_escaped(pattern)}/\n"
        for priority, patterns in ((2, _KEYWORDS), (0, _OTHERS))
        for name, pattern in patterns.items()
    )
    return Lark(_RULES + terminals, parser="lalr", start=["query", "inline"], propagate_positions=True)


def _escaped(pattern: str) -> str:
    return pattern.replace("/", r"\/")
