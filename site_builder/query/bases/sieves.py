"""Rules out, without the evaluator, the files that plainly fail one of the commonest filters."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from site_builder.query.bases.functions.files import folder_key
from site_builder.query.bases.kinds import is_empty
from site_builder.query.bases.language import BasesLanguage
from site_builder.query.bases.tags import Tag, lineage, tag_key
from site_builder.query.errors import QueryError
from site_builder.query.evaluator import Scope
from site_builder.query.expressions import Call, Constant, Expression, Member, Name
from site_builder.query.run import Run
from site_builder.query.values import File, Link, Value

_MayPass = Callable[[Value], bool]

_COMPARISONS = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SEARCHES = (".contains", ".containsAny")
_OBJECTS = ("file", "note", "this")


def candidates(required: list[Expression], run: Run) -> Sequence[File]:
    """Those that the facts can list without reading a row. An edit to any other note then recomputes nothing."""
    files: Sequence[File] | None = None
    folder = ""
    for expression in required:
        match expression:
            case Call(".inFolder", (Name("file"), Constant(str(name)))):
                folder = folder_key(name)
            case Call(".hasTag", (Name("file"), *tags)) if files is None and all(keys := list(_tag_keys(tags))):
                files = list(dict.fromkeys(file for key in keys for file in run.facts.notes_tagged(key)))
            case Call(".hasLink", (Name("file"), Name("this") | Member(Name("this"), "file"))) if files is None:
                files = _files_of(run.facts.column("backlinks")(run.this), run)
            case Call(".hasLink", (Name("this") | Member(Name("this"), "file"), Name("file"))) if files is None:
                files = _files_of(run.facts.column("links")(run.this), run)
    files = run.facts.files() if files is None else files
    return [file for file in files if folder_key(file.folder).startswith(folder)] if folder else files


def _tag_keys(tags: list[Expression]) -> Iterator[str]:
    for tag in tags:
        yield tag_key(tag.value) if isinstance(tag, Constant) and isinstance(tag.value, str) else ""


def _files_of(links: list[Link], run: Run) -> list[File]:
    return [file for link in links if link.path and (file := run.facts.file(link.path))]


def sifted(statement: Expression, files: Sequence[File], language: BasesLanguage, line: int) -> Sequence[File]:
    """Of a statement that compares a property with a fixed value, or looks for one in it. In doubt a file is kept."""
    if not (files and isinstance(statement, Call) and len(statement.arguments) == 2):
        return files
    subject, other = statement.arguments
    if statement.name in _SEARCHES and isinstance(subject, Call) and subject.name == "list":
        [subject] = subject.arguments
    if not (name := _property_name(subject)) or statement.name not in (*_SEARCHES, *_COMPARISONS):
        return files
    fixed, wanted = language.compile(other, line), None
    # The evaluator meets the same fault, and reports it with its line.
    with suppress(QueryError):
        wanted = None if fixed.varies else fixed.evaluate(Scope(language.run.this))
    if is_empty(wanted):
        return files
    may_pass = _may_hold(wanted) if statement.name in _SEARCHES else _may_compare(statement.name, wanted)
    values = map(language.reader(("note", name))[0], files)
    return [file for file, value in zip(files, values, strict=True) if value is not None and may_pass(value)]


def _property_name(expression: Expression) -> str:
    match expression:
        case Name(name) if name not in _OBJECTS:
            return name
        case Member(Name("note"), name):
            return name
    return ""


def _may_compare(name: str, wanted: Any) -> _MayPass:
    compare, kind = _COMPARISONS[name], type(wanted)
    if kind is int or kind is float:
        return lambda value: not isinstance(value, int | float) or compare(value, wanted)
    if kind is str:
        return lambda value: type(value) is not str or compare(value, wanted)
    return _may_hold(wanted) if name == "==" else lambda _: True


def _may_hold(wanted: Value) -> _MayPass:
    """Plain loops, since they are several times as fast as `any` on a short list."""
    if isinstance(wanted, Link | File):
        path = wanted.path

        def may_hold_link(value: Value) -> bool:
            for item in value if type(value) is list else (value,):
                if type(item) is not Link or item.path == path:
                    return True
            return False

        return may_hold_link
    if type(wanted) is not str:
        return lambda _: True
    key = tag_key(wanted)

    def may_hold_text(value: Value) -> bool:
        if type(value) is not list:
            return True
        for item in value:
            if item == wanted or (key in lineage(item) if type(item) is Tag else type(item) is not str):
                return True
        return False

    return may_hold_text
