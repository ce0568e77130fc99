"""What commands print: results on standard output; diagnostics and progress on standard error."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from json import dumps
from typing import Annotated

import msgspec
from cyclopts import Parameter

from site_builder.diagnostics import Diagnostic
from site_builder.progress import Progress, silent

JsonFlag = Annotated[bool, Parameter(help="Print the result as one JSON object.")]
StrictFlag = Annotated[bool, Parameter(help="Fail on warnings too.")]

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def show(*lines: str) -> None:
    for line in lines:
        print(_printable(line))
    sys.stdout.flush()


def say(*lines: str) -> None:
    for line in lines:
        print(_printable(line), file=sys.stderr)


def show_json(value: object) -> None:
    print(dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=2))


def report(diagnostics: Sequence[Diagnostic], *, json: bool = False, **result: object) -> None:
    """Prints the diagnostics and, if asked, the JSON object that holds them and the result."""
    say(*map(str, diagnostics))
    if json:
        show_json({"diagnostics": diagnostics, **result})


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress  # Slow to import, and only a terminal needs it.

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def _printable(line: str) -> str:
    """A file's name or text must not start a new line, or steer the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], line)
