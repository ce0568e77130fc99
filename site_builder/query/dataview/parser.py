"""Turns the text of a query into its tree."""

import re
from datetime import UTC
from functools import lru_cache
from itertools import groupby
from typing import Any

from lark import Token, Transformer_NonRecursive, UnexpectedCharacters, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.tree import Meta

from site_builder.query import expressions as tree
from site_builder.query.dataview import syntax
from site_builder.query.dataview.grammar import WORD, parser
from site_builder.query.dataview.literals import parse_date, parse_duration, unquoted
from site_builder.query.dataview.syntax import Header, Query, Selection, Source, Term
from site_builder.query.dataview.syntax_errors import explained
from site_builder.query.errors import QueryError
from site_builder.query.expressions import Call, Constant, Expression, Member, Name
from site_builder.query.values import Markup, as_number


@lru_cache(maxsize=1024)
def parse_query(text: str) -> Query:
    query: Query = _parse(text, "query")
    return query


@lru_cache(maxsize=1024)
def parse_inline(text: str) -> Term:
    term: Term = _parse(text, "inline")
    return term


def _parse(text: str, start: str) -> Any:
    try:
        return _Builder(text).transform(parser().parse(text, start))
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise explained(error, text) from None
    except VisitError as error:
        raise error.orig_exc from None


def _is_and(join: Token) -> bool:
    return join.lower() in ("and", "&")


def _in_parentheses(token: Token) -> str:
    return token.partition("(")[2][:-1].strip()


def _link_target(token: Token) -> str:
    return token[2:-2].partition("|")[0].removesuffix("\\")


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Any]):
    """Has a method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__(visit_tokens=False)
        self._text = text

    def query(self, header: Header, *clauses: Any) -> Query:
        source = None
        if clauses and isinstance(clauses[0], list):
            (_, source), clauses = clauses[0], clauses[1:]
        for clause in clauses:
            if isinstance(clause, list):
                raise QueryError("FROM can come only once, before every other command", clause[0])
        return Query(header, source, clauses)

    def inline(self, term: Term) -> Term:
        return term

    def list_header(self, without_id: Token | None, *terms: Term) -> Header:
        return Header("list", terms, not (without_id and terms))

    def table_header(self, without_id: Token | None, *terms: Term) -> Header:
        return Header("table", terms, not (without_id and terms))

    def task_header(self) -> Header:
        return Header("task")

    def calendar_header(self, term: Term) -> Header:
        return Header("calendar", (term,))

    def from_(self, keyword: Token, source: Source) -> list[Any]:
        return [keyword.line, source]

    def where(self, term: Term) -> syntax.Where:
        return syntax.Where(term)

    def sort(self, *keys: syntax.SortKey) -> syntax.Sort:
        return syntax.Sort(keys)

    def group_by(self, term: Term) -> syntax.GroupBy:
        return syntax.GroupBy(term)

    def flatten(self, term: Term) -> syntax.Flatten:
        return syntax.Flatten(term)

    def limit(self, term: Term) -> syntax.Limit:
        return syntax.Limit(term)

    def sort_key(self, term: Term, direction: Token | None) -> syntax.SortKey:
        return syntax.SortKey(term, direction is not None and direction.lower().startswith("desc"))

    def named(self, term: Term, name: str | None) -> Term:
        return term if name is None else term._replace(name=name)

    @v_args(inline=True, meta=True)
    def term(self, meta: Meta, expression: Expression) -> Term:
        lines = self._text[meta.start_pos : meta.end_pos].splitlines()
        return Term(expression, " ".join(map(str.strip, lines)), meta.line)

    def key(self, token: Token) -> str:
        return unquoted(token) if token.type == "STRING" else str(token)

    def source(self, first: Source, *rest: Any) -> Source:
        return syntax.Combination(first, tuple(zip(map(_is_and, rest[::2]), rest[1::2], strict=True)))

    def tag_source(self, token: Token) -> Source:
        return Selection("tag", token[1:])

    def path_source(self, token: Token) -> Source:
        return Selection("path", unquoted(token))

    def incoming_source(self, token: Token) -> Source:
        return Selection("incoming", _link_target(token))

    def outgoing_source(self, token: Token) -> Source:
        return Selection("outgoing", _link_target(token))

    def negated_source(self, source: Source) -> Source:
        return syntax.Negation(source)

    def lambda_(self, parameters: Token, body: Expression) -> Expression:
        return tree.Lambda(tuple(re.findall(WORD, parameters)), body)

    def logical(self, first: Expression, *rest: Any) -> Expression:
        """From left to right: AND binds no tighter than OR."""
        for is_and, pairs in groupby(zip(rest[::2], rest[1::2], strict=True), lambda pair: _is_and(pair[0])):
            first = tree.Logical(is_and, (first, *(operand for _, operand in pairs)))
        return first

    def binary(self, left: Expression, symbol: Token, right: Expression) -> Expression:
        return Call(str(symbol), (left, right))

    def negation(self, operand: Expression) -> Expression:
        return Call(syntax.NOT, (operand,))

    def member(self, owner: Expression, name: Token) -> Expression:
        return Member(owner, str(name))

    def index(self, owner: Expression, index: Expression) -> Expression:
        if isinstance(index, Constant) and isinstance(index.value, str):
            return Member(owner, str(index.value))
        return Call(syntax.INDEX, (Member(owner, syntax.ITSELF) if owner == Name("row") else owner, index))

    def call(self, callee: Expression, *arguments: Expression) -> Expression:
        if isinstance(callee, Name):
            return Call(callee.name.lower(), arguments)
        return Call(syntax.APPLY, (callee, *arguments))

    def name(self, token: Token) -> Expression:
        return Name(str(token))

    def number(self, token: Token) -> Expression:
        return Constant(as_number(float(token)))

    def string(self, token: Token) -> Expression:
        return Constant(Markup(unquoted(token)))

    def constant(self, token: Token) -> Expression:
        return Constant({"true": True, "false": False}.get(token.lower()))

    def date(self, token: Token) -> Expression:
        text = _in_parentheses(token)
        if text[0].isdigit() and not parse_date(text, UTC):
            raise QueryError(f"there is no date {text}", token.line or 0)
        return Call(syntax.DATE_LITERAL, (Constant(text),))

    def duration(self, token: Token) -> Expression:
        if not (duration := parse_duration(_in_parentheses(token).lower())):
            raise QueryError("a duration is too long", token.line or 0)
        return Constant(duration)

    def link(self, token: Token) -> Expression:
        return Call(syntax.LINK_LITERAL, (Constant(str(token)),))

    def list_of(self, *items: Expression) -> Expression:
        return tree.ListOf(items)

    def object_of(self, *entries: tuple[str, Expression]) -> Expression:
        return tree.ObjectOf(entries)

    def entry(self, name: str, value: Expression) -> tuple[str, Expression]:
        return name, value
