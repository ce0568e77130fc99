"""Says in an author's words why a text is no query."""

import re

from lark import UnexpectedCharacters, UnexpectedToken

from site_builder.query.dataview.grammar import RESERVED, WORD
from site_builder.query.dataview.literals import QUOTED
from site_builder.query.errors import QueryError

_FOUND = re.compile(rf"{WORD}|\S+")
_LONGEST_QUOTE = 30
_EXPECTED = {
    "_TABLE": "LIST, TABLE, TASK or CALENDAR",
    "TAG": 'a source such as #tag, "folder" or [[note]]',
    "SOURCE_LINK": "a [[link]]",
    "NAME": "a field or a value",
    "KEY": "a name",
    "COLON": "`:`",
    "TIMES": "an operator, a comma, a closing bracket or a command such as FROM or WHERE",
    "JOIN": "AND, OR or a command such as WHERE",
    "FROM": "a command such as FROM or WHERE",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "RBRACE": "`}`",
    "LPAR": "`(`",
}
_HINTS = (
    (re.compile(rf'(?!{QUOTED})"'), "this text has no closing quote"),
    (re.compile("['‘’“”]"), 'a text goes between straight double quotes, "like this"'),
    (re.compile("[，（）：]"), "use the ASCII form of this sign"),
    (re.compile("(?<==)="), "compare with a single `=`"),
    (re.compile(r"(?<=&)&|(?<=\|)\|"), "write AND or OR"),
    (re.compile(r"csv\("), "CSV files are not supported as a source"),
    (re.compile(r"ORDER\s+BY\b", re.IGNORECASE), "write SORT"),
    (re.compile("#"), 'outside FROM a tag is a text, as in contains(file.tags, "#tag")'),
)


def explained(error: UnexpectedCharacters | UnexpectedToken, text: str) -> QueryError:
    allowed = error.allowed if isinstance(error, UnexpectedCharacters) else error.expected
    expected = next((words for name, words in _EXPECTED.items() if name in allowed), "the end")
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        expected = "a closing bracket" if "TIMES" in allowed or "JOIN" in allowed else expected
        return QueryError(f"it ends where {expected} should follow", text.rstrip().count("\n") + 1)
    position = error.pos_in_stream or 0
    found = match[0][:_LONGEST_QUOTE] if (match := _FOUND.match(text, position)) else text[position]
    hint = next((hint for pattern, hint in _HINTS if pattern.match(text, position)), "")
    if "NAME" in allowed and re.compile(RESERVED).match(text, position):
        hint = f'something is missing before it, or else write row["{found}"] for a field of that name'
    message = f"expected {expected}, but found `{found}`"
    return QueryError(f"{message}; {hint}" if hint else message, text.count("\n", 0, position) + 1)
