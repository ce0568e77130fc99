"""Finds the line of each key in TOML and JSON that has already parsed, since their parsers keep no positions."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress

Key = tuple[str | int, ...]
"""The names and list positions that lead to a value."""

_TOML_NAME = r"""[\w-]+|"[^"\n]*"|'[^'\n]*'"""
_TOML_KEY = rf"(?:{_TOML_NAME})(?:[ \t]*\.[ \t]*(?:{_TOML_NAME}))*"
_TOML_TOKEN = re.compile(
    rf"^[ \t]*\[\[?[ \t]*(?P<table>{_TOML_KEY})[ \t]*\]|^[ \t]*(?P<key>{_TOML_KEY})[ \t]*="
    r"""|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\])*"|'[^']*'|#.*""",
    re.MULTILINE,
)
_JSON_TOKEN = re.compile(r'(?P<name>"(?:\\.|[^"\\]++)*+")(?=\s*:)|"(?:\\.|[^"\\]++)*+"|[\[\]{},\n]|[\w.+-]+')


def line_of(key: Key, lines: Mapping[Key, int]) -> int:
    """Of the key, else of the nearest thing that holds it."""
    return next((lines[key[:length]] for length in range(len(key), 0, -1) if key[:length] in lines), 1)


def toml_lines(text: str) -> dict[Key, int]:
    lines: dict[Key, int] = {}
    table: Key = ()
    for token in _TOML_TOKEN.finditer(text):
        if dotted := token["table"] or token["key"]:
            key: Key = tuple(name.strip("\"'") for name in re.findall(_TOML_NAME, dotted))
            if token["table"]:
                table = key
            else:
                key = table + key
            for length in range(1, len(key) + 1):
                lines.setdefault(key[:length], text.count("\n", 0, token.start()) + 1)
    return lines


def toml_text_lines(text: str, start: int) -> dict[str, int]:
    """The first line, from the line `start` on, of each text in quotes."""
    lines: dict[str, int] = {}
    line, counted = 1, 0
    for token in _TOML_TOKEN.finditer(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if line >= start and token[0][0] in "\"'" and not token["key"]:
            with suppress(tomllib.TOMLDecodeError):
                lines.setdefault(tomllib.loads(f"text = {token[0]}")["text"], line)
    return lines


def json_lines(text: str) -> Iterator[tuple[Key, int]]:
    """A key that the text repeats comes more than once."""
    return ((key, line) for key, line, _ in json_places(text))


def json_places(text: str) -> Iterator[tuple[Key, int, int]]:
    """Also the offset from which to look for each value."""
    key: list[str | int] = []
    line = 1
    for token in _JSON_TOKEN.finditer(text):
        if token[0] == "\n":
            line += 1
        elif token["name"]:
            key[-1] = json.loads(token["name"])
            yield tuple(key), line, token.end()
        elif token[0] in ("]", "}"):
            key.pop()
        elif token[0] == ",":
            if isinstance(key[-1], int):
                key[-1] += 1
        else:
            if key and isinstance(key[-1], int):
                yield tuple(key), line, token.start()
            if token[0] in ("[", "{"):
                key.append(0 if token[0] == "[" else "")
