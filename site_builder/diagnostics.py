"""What Pressmark has to say about its input."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning"]


class Diagnostic(Struct, frozen=True):
    severity: Severity
    code: str
    path: str
    """From the workspace, so that an editor can open it. Empty if no file is at fault."""
    line: int
    message: str
    """What is wrong and what to do."""

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.path else "pressmark"
        return f"{place}: {self.severity}[{self.code}]: {self.message}"


def error(code: str, message: str, path: str = "", line: int = 1) -> Diagnostic:
    return Diagnostic("error", code, path, line, message)


def warning(code: str, message: str, path: str = "", line: int = 1) -> Diagnostic:
    return Diagnostic("warning", code, path, line, message)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def in_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """By file and line, each once."""
    return tuple(sorted(dict.fromkeys(diagnostics), key=attrgetter("path", "line", "severity", "code", "message")))


class Refused(Exception):
    """The work was not done, for these reasons, and nothing was changed."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
