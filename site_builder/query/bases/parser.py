"""Parses the expression of a filter, a formula or a summary."""

import re
from functools import cache, lru_cache

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from site_builder.query.errors import QueryError
from site_builder.query.expressions import (
    Call,
    Conditional,
    Constant,
    Expression,
    Lambda,
    ListOf,
    Logical,
    Member,
    Name,
    ObjectOf,
)
from site_builder.query.values import Regex, as_number

_GRAMMAR = r"""
?start: either
?either: both ("||" both)*
?both: equality ("&&" equality)*
?equality: relation | equality EQUALITY relation -> binary
?relation: sum | relation RELATION sum -> binary
?sum: product | sum SIGN product -> binary
?product: unary | product FACTOR unary -> binary
?unary: postfix | (NOT | SIGN) unary -> prefixed
?postfix: atom
    | postfix "." NAME -> member
    | postfix "." NAME "(" arguments ")" -> method
    | postfix "[" either "]" -> index
?atom: NUMBER -> number
    | STRING -> string
    | REGEX -> regex
    | NAME -> name
    | NAME "(" arguments ")" -> function
    | "(" either ")"
    | "[" arguments "]" -> list_of
    | "{" (entry ("," entry)* ","?)? "}" -> object_of
arguments: (either ("," either)* ","?)?
entry: (STRING | NAME) ":" either

EQUALITY: /[=!]==?/
RELATION: /[<>]=?/
SIGN: /[-+]/
FACTOR: /[*\/%]/
NOT: "!"
NUMBER: /(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?/
STRING: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/s
REGEX: /\/(?:[^\/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/[a-z]*/
NAME: /(?![0-9])(?:[\w$]|[^\x00-\x7f\s“”‘’])+/
%ignore /\s+/
"""
_LONGEST = 20_000
_KEYWORDS = {"true": True, "false": False, "null": None}
_PARAMETERS = {"filter": ("value", "index"), "map": ("value", "index"), "reduce": ("value", "index", "acc")}
_CALENDAR_UNITS = ("years", "months", "weeks", "days")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}
_ADVICE = {
    "=": "compare with `==`",
    "and": "write `&&`",
    "&": "write `&&`",
    "or": "write `||`",
    "|": "write `||`",
    "?": "write `if(condition, then, otherwise)`",
    **dict.fromkeys("\"'", "close the quotes"),
    **dict.fromkeys("“”‘’#", "put a text in straight quotes"),
}


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """Its errors have no line."""
    if len(text) > _LONGEST:
        raise QueryError(f"an expression is over {_LONGEST:,} characters; split it into formulas")
    try:
        expression = _parser().parse(text)
    except UnexpectedInput as problem:
        raise QueryError(_explained(problem, text)) from None
    assert isinstance(expression, Expression)
    return expression


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def _explained(problem: UnexpectedInput, text: str) -> str:
    if isinstance(problem, UnexpectedToken) and problem.token.type == "$END":
        return f"`{text[-40:].strip()}` ends too early; a value or a closing bracket is missing"
    position = problem.pos_in_stream or 0
    found = problem.token[:20] if isinstance(problem, UnexpectedToken) else text[position]
    before = text[max(position - 40, 0) : position].strip()
    advice = _ADVICE.get(found.lower())
    if not advice and found[0].isalpha():
        advice = 'a property with a space in its name is written `note["my name"]`'
    place = f"after `{before}`" if before else "at the start of an expression"
    return f"`{found}` is not expected {place}" + (f"; {advice}" if advice else "")


def _unquoted(token: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(int(code, 16)) if (code := match[1] or match[2]) else _ESCAPED.get(match[3], match[3])

    # JavaScript escapes an emoji as two halves, and half of one could not be written to a file.
    return _ESCAPE.sub(character, token[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def either(self, *operands: Expression) -> Expression:
        return Logical(False, operands)

    def both(self, *operands: Expression) -> Expression:
        return Logical(True, operands)

    def binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return Call(operator[:2], (left, right))

    def prefixed(self, operator: Token, operand: Expression) -> Expression:
        return Call("!" if operator == "!" else f"unary {operator}", (operand,))

    def member(self, owner: Expression, name: Token) -> Expression:
        # Two dates differ by milliseconds, but an age in years or months can only be told from the dates themselves.
        if name in _CALENDAR_UNITS and isinstance(owner, Call) and owner.name == "-":
            return Call("difference in units", (*owner.arguments, Constant(str(name))))
        return Member(owner, str(name))

    def method(self, owner: Expression, name: Token, arguments: tuple[Expression, ...]) -> Expression:
        if name in _PARAMETERS and arguments:
            arguments = (Lambda(_PARAMETERS[name], arguments[0]), *arguments[1:])
        return Call(f".{name}", (owner, *arguments))

    def index(self, owner: Expression, key: Expression) -> Expression:
        if isinstance(key, Constant) and isinstance(key.value, str):
            return Member(owner, key.value)
        return Call("[]", (owner, key))

    def function(self, name: Token, arguments: tuple[Expression, ...]) -> Expression:
        match str(name), arguments:
            # These are lists already. Bases often wrap them in a `filter`, where that would cost for each item.
            case "list", [Member(Name("file"), "links" | "tags" | "embeds" | "backlinks") as field]:
                return field
        if name != "if":
            return Call(str(name), arguments)
        if len(arguments) not in (2, 3):
            raise QueryError(f"if() takes 2 or 3 arguments, not {len(arguments)}")
        return Conditional(*(*arguments, Constant(None))[:3])

    def number(self, token: Token) -> Expression:
        return Constant(as_number(float(token)))

    def string(self, token: Token) -> Expression:
        return Constant(_unquoted(token))

    def regex(self, token: Token) -> Expression:
        pattern, _, flags = token[1:].rpartition("/")
        return Constant(Regex(pattern, flags))

    def name(self, token: Token) -> Expression:
        return Constant(_KEYWORDS[token]) if token in _KEYWORDS else Name(str(token))

    def list_of(self, items: tuple[Expression, ...]) -> Expression:
        return ListOf(items)

    def object_of(self, *entries: tuple[str, Expression]) -> Expression:
        return ObjectOf(entries)

    def arguments(self, *arguments: Expression) -> tuple[Expression, ...]:
        return arguments

    def entry(self, key: Token, value: Expression) -> tuple[str, Expression]:
        return _unquoted(key) if key.type == "STRING" else str(key), value
