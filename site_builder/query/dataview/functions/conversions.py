"""Functions that take a value of any type: to name its type, to write it as text, or to choose another."""

import re
from datetime import datetime

from site_builder.diagnostics import Refused
from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.dataview.functions.links import title
from site_builder.query.dataview.semantics import as_text, is_true, plain_entries, type_name
from site_builder.query.dates import is_day
from site_builder.query.errors import WrongValue
from site_builder.query.formats.dates import format_moment
from site_builder.query.formats.locales import locale
from site_builder.query.run import Run
from site_builder.query.values import Duration, File, Link, Markup, Record, Value, WebLink, concatenated

_MAY_BE_MARKDOWN = re.compile(r"[\\`*_\[<>~=$#%^&\n]|^\s*(?:[-+]|[0-9]+[.)])\s")
_PARSING_STEPS = 100
_FORMATTING_STEPS = {datetime: 5, Duration: 40}
_RECORD_STEPS = 50


def _text(run: Run, value: Value) -> str:
    _pay_for_text(run, value)
    return as_text(value, run.language)


def _pay_for_text(run: Run, value: Value) -> None:
    """The evaluator counts a page as one item, since most functions never look inside it."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _pay_for_text(run, item)
    elif isinstance(value, Record):
        run.spend(_RECORD_STEPS)
        run.handle(plain_entries(value))
    elif isinstance(value, datetime | Duration):
        run.spend(_FORMATTING_STEPS[type(value)])


def _string(run: Run, value: Value) -> str:
    """Dataview's reference writes a day with an ordinal here, and without one everywhere else."""
    if isinstance(value, datetime) and is_day(value) and locale(run.language).language == "en":
        return format_moment(value, "MMMM Do, YYYY", run.language)
    return _text(run, value)


def _join(run: Run, items: Value, separator: str | None = None) -> str:
    if not isinstance(items, list):
        return _text(run, items)
    return _joined(run, [_text(run, item) for item in items], ", " if separator is None else separator)


def _joined(run: Run, texts: list[str], separator: str) -> str:
    run.require_size(sum(map(len, texts)) + len(separator) * max(len(texts) - 1, 0))
    return concatenated([part for text in texts for part in (separator, text)][1:])


def _display(run: Run, value: Value) -> str:
    """Always plain text."""
    match value:
        case None:
            return ""
        case list():
            return _joined(run, [_display(run, item) for item in value], ", ")
        case str():
            return _without_markdown(run, value.markdown if isinstance(value, Markup) else value)
        case Link(display=label) | WebLink(display=label) if label:
            return _display(run, label)
        case Link():
            return " > ".join(filter(None, (title(value), *value.fragment.split("#"))))
        case File():
            return value.name
        case WebLink():
            return value.url
    return str(_text(run, value))


def _without_markdown(run: Run, markdown: str) -> str:
    # Imported here, since a warm build parses nothing.
    from site_builder.markdown.model import Options
    from site_builder.markdown.parser import tokens
    from site_builder.markdown.render.inline import plain_text

    if not _MAY_BE_MARKDOWN.search(markdown):
        return str(markdown)
    run.spend(_PARSING_STEPS + len(markdown))
    try:
        blocks = tokens(markdown, Options())
    except Refused:
        raise WrongValue("display() was given Markdown that is too large or too deeply nested") from None
    texts = (block.content if block.type == "fence" else plain_text(block.children or ()) for block in blocks)
    return "\n".join(filter(None, map(str.strip, texts)))


def _default(_: Run, value: Value, otherwise: Value) -> Value:
    return otherwise if value is None else value


DEFINITIONS = {
    "typeof": Definition(lambda _, value: type_name(value), "any"),
    "string": Definition(_string, "any"),
    "join": Definition(_join, "any string|null?", (1,)),
    "display": Definition(_display, "any"),
    "default": Definition(_default, "any any", (0, 1)),
    "ldefault": Definition(_default, "any any"),
    "choice": Definition(lambda _, test, yes, no: yes if is_true(test) else no, "any any any", (0,)),
}
