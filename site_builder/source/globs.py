"""Matches manifest entries against paths. Knows no file system."""

import re
from collections.abc import Container, Iterable

from site_builder.source.names import fold, nfc

_CLASS = r"\[[!^]?[^\]/]+\]"
_WILDCARD = re.compile(rf"[*?]|{_CLASS}")
_PART = re.compile(rf"(?P<folders>(?<![^/])(?:\*\*/)+)|(?P<rest>(?<![^/])\*\*\Z)|\*+|{_CLASS}|.", re.DOTALL)


def is_glob(entry: str) -> bool:
    return _WILDCARD.search(entry) is not None


class Globs:
    """Entries that let files in, so they match narrowly. One that names a file in `files` is that file alone."""

    def __init__(self, entries: Iterable[str], files: Container[str] = ()) -> None:
        self._pattern = _any_of(re.escape(e) if e in files else _translate(e) for e in map(nfc, entries))

    def matches(self, path: str) -> bool:
        return self._pattern.fullmatch(nfc(path)) is not None


class Exclusion:
    """Entries that keep files out, so they match widely: in any letter case, and a folder with all that it holds."""

    def __init__(self, entries: Iterable[str], files: Container[str] = ()) -> None:
        self._pattern = _any_of(
            re.escape(fold(e)) if e in files else _translate(fold(e).rstrip("/"), double_star=".*") + "(?:/.*)?"
            for e in map(nfc, entries)
        )

    def matches(self, path: str) -> bool:
        return self._pattern.fullmatch(fold(path)) is not None


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)", re.DOTALL)


def _translate(entry: str, double_star: str = "[^/]*") -> str:
    """`double_star` stands for a `**` that is only part of a name."""

    def translate_part(match: re.Match[str]) -> str:
        part = match[0]
        if match["folders"]:
            return "(?:[^/]+/)*"
        if match["rest"]:
            return ".+"
        if part.startswith("*"):
            return "[^/]*" if part == "*" else double_star
        if part == "?":
            return "[^/]"
        return re.escape(part) if len(part) == 1 else _character_class(part)

    return _PART.sub(translate_part, entry)


def _character_class(part: str) -> str:
    """Also matches itself, since folders have names like `[archive]`."""
    negated = part[1] in "!^" and len(part) > 3
    spans = re.findall(r"(.)(?:-(.))?", part[1 + negated : -1], re.DOTALL)
    members = "".join("-".join(map(re.escape, sorted((first, last or first)))) for first, last in spans)
    return f"(?:{re.escape(part)}|(?!/)[{'^' * negated}{members}])"
