"""Chooses the rows of a view. Each statement sees only the rows that those before it left undecided."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from site_builder.query.bases.attempts import attempted
from site_builder.query.bases.file import is_unset, items
from site_builder.query.bases.kinds import is_true
from site_builder.query.bases.language import BasesLanguage, expression_of
from site_builder.query.bases.sieves import candidates, sifted
from site_builder.query.errors import QueryError
from site_builder.query.evaluator import Compiled, Scope
from site_builder.query.expressions import Expression, Logical
from site_builder.query.values import File
from site_builder.source.yaml_nodes import Node


class _Statement(NamedTuple):
    expression: Expression
    compiled: Compiled
    line: int


class _Group(NamedTuple):
    conjunction: str
    parts: "list[_Statement | _Group]"


def matching_files(filters: list[Node], language: BasesLanguage) -> Sequence[File]:
    """Those that pass all the filters."""
    whole = _group("and", filters, language)
    return _passing(whole, candidates(list(_required(whole)), language.run), set(), language)


def _group(conjunction: str, nodes: list[Node], language: BasesLanguage) -> _Group:
    parts = [_filter(node, language) for node in nodes if not is_unset(node)]
    # Obsidian saves a group that has no statement yet, and ignores it.
    return _Group(conjunction, [part for part in parts if isinstance(part, _Statement) or part.parts])


def _filter(node: Node, language: BasesLanguage) -> _Statement | _Group:
    if isinstance(node.value, str):
        expression = expression_of(node)
        return _Statement(expression, language.compile(expression, node.line), node.line)
    if isinstance(node.value, list):
        return _group("and", node.value, language)
    for key, child in node.value.items():
        if key.lower() not in ("and", "or", "not"):
            advice = "put a statement that has a colon in single quotes"
            raise QueryError(f"a filter is `and`, `or`, `not` or a statement, not `{key}:`; {advice}", child.line)
    groups = [_group(key.lower(), items(node, key), language) for key in node.value]
    return _Group("and", [group for group in groups if group.parts])


def _passing(
    part: _Statement | _Group, files: Sequence[File], faulty: set[File], language: BasesLanguage
) -> Sequence[File]:
    """A file that a statement cannot be worked out for is added to `faulty`, and passes nothing, not even a `not`."""
    if isinstance(part, _Statement):
        language.run.spend(part.compiled.steps * (tried := len(files)))
        files = sifted(part.expression, files, language, part.line)
        values, failed = attempted(part.compiled.evaluate, list(map(Scope, files)), part.line, tried - len(files))
        faulty.update(scope.row for scope in failed)
        return list(compress(files, [value and (value is True or is_true(value)) for value in values]))
    if part.conjunction == "and":
        for each in part.parts:
            files = _passing(each, files, faulty, language)
        return files
    passed: set[File] = set()
    undecided = files
    for each in part.parts:
        passed.update(_passing(each, undecided, faulty, language))
        undecided = [file for file in undecided if file not in passed and file not in faulty]
    return undecided if part.conjunction == "not" else [file for file in files if file in passed]


def _required(part: _Statement | _Group) -> Iterator[Expression]:
    """What must hold for every file that passes."""
    if isinstance(part, _Statement):
        whole = part.expression
        yield from whole.operands if isinstance(whole, Logical) and whole.is_and else (whole,)
    elif part.conjunction == "and" or (part.conjunction == "or" and len(part.parts) == 1):
        for each in part.parts:
            yield from _required(each)
