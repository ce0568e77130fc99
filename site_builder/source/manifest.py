"""Reads a manifest as it is written, without looking at the vault."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.source.encoding import decode
from site_builder.source.key_lines import Key, json_lines, line_of
from site_builder.source.model import Audience
from site_builder.source.names import nfc
from site_builder.source.schema import convert

MANIFEST_FILES: dict[Audience, str] = {
    "public": "manifests/public-documents.json",
    "internal": "manifests/internal-documents.json",
}
ACCESS_FILE = "manifests/access.json"

_MOST_REDIRECTS = 50_000
_PAGE_FILE = re.compile(r"[^/]\.(?:md|base|canvas|excalidraw)\Z", re.IGNORECASE)


class Format(Struct, frozen=True):
    version: Literal[1] = 1
    documents: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    redirects: dict[str, str] = {}


class Listed(Struct, frozen=True):
    """An entry, in NFC."""

    text: str
    line: int


class Redirect(Struct, frozen=True):
    """Between two vault paths, in NFC."""

    old: str
    new: str
    line: int


class Manifest(Struct, frozen=True):
    """One that is missing or broken lists nothing."""

    audience: Audience
    documents: tuple[Listed, ...] = ()
    exclude: tuple[Listed, ...] = ()
    attachments: tuple[Listed, ...] = ()
    sources: tuple[Listed, ...] = ()
    references: tuple[Listed, ...] = ()
    redirects: tuple[Redirect, ...] = ()

    @property
    def path(self) -> str:
        return MANIFEST_FILES[self.audience]


def parse_manifest(data: bytes, audience: Audience) -> Manifest:
    """Raises Refused with every problem."""
    path = MANIFEST_FILES[audience]

    def invalid(message: str, line: int = 1) -> Diagnostic:
        return error("manifest_invalid", message, path, line)

    text, table = read_json(data, path, "manifest_invalid", '{"version": 1, "documents": ["index.md"]}')
    found = [] if "version" in table else [invalid('The manifest has no version. Add "version": 1.')]
    lines: dict[Key, int] = {}
    for key, line in json_lines(text):
        if key in lines and (len(key) == 1 or key[0] == "redirects"):
            found.append(invalid(f'"{key[-1]}" is set twice, and only the last would count. Join the two.', line))
        lines[key] = line
    written, problems = convert(table, Format)
    found += [invalid(problem.message, line_of(problem.key, lines)) for problem in problems]

    lists = {}
    for name in ("documents", "exclude", "attachments", "sources", "references"):
        entries: tuple[str, ...] = getattr(written, name)
        lists[name] = tuple(Listed(nfc(entry), line_of((name, i), lines)) for i, entry in enumerate(entries))
        found += [invalid(fault, entry.line) for entry in lists[name] for fault in entry_faults(entry.text, name)]
    moves = written.redirects.items()
    redirects = tuple(Redirect(nfc(old), nfc(new), line_of(("redirects", old), lines)) for old, new in moves)
    found += [invalid(fault, redirect.line) for redirect in redirects for fault in _redirect_faults(redirect)]
    if len(redirects) > _MOST_REDIRECTS:
        found.append(invalid(f"A manifest can hold {_MOST_REDIRECTS:,} redirects.", line_of(("redirects",), lines)))
    if found:
        raise Refused(*found)
    return Manifest(audience, **lists, redirects=redirects)


def read_json(data: bytes, path: str, code: str, example: str) -> tuple[str, dict[str, Any]]:
    """The text and the object in it. Raises Refused with that code."""
    text = decode(data, path).text
    try:
        table = json.loads(text)
        json.dumps(table, ensure_ascii=False).encode()  # An escape such as \ud800 parses, but is no character.
    except (ValueError, RecursionError) as problem:
        advice = "Use straight double quotes, / in paths, no comments, and no comma after the last entry."
        cause, line = getattr(problem, "msg", "unreadable value"), getattr(problem, "lineno", 1)
        raise Refused(error(code, f"This is not valid JSON ({cause}). {advice}", path, line)) from None
    if not isinstance(table, dict):
        raise Refused(error(code, f"A manifest is a JSON object, such as {example}.", path, 1))
    return text, table


def _redirect_faults(redirect: Redirect) -> Iterator[str]:
    for path in (redirect.old, redirect.new):
        if not _PAGE_FILE.search(path) or "://" in path:
            yield f'"{path}" is not the path of a note. Write a redirect as "old/name.md": "new/name.md".'
        else:
            yield from entry_faults(path, "redirects")


def entry_faults(entry: str, list_name: str) -> Iterator[str]:
    from_workspace = list_name in ("sources", "references")
    start = "workspace" if from_workspace else "vault's root"
    tidy = posixpath.normpath(entry.replace("\\", "/"))
    if not entry.strip() or tidy == ".":
        yield f'"{entry}" names no file. Remove it, or write a path or a glob such as "**/*.md".'
    elif re.match(r"/|[A-Za-z]:/", tidy) or (tidy.split("/")[0] == ".." and not from_workspace):
        yield f'"{entry}" is outside the {"repository" if from_workspace else "vault"}. Write a path from the {start}.'
    elif entry.startswith("!") and "*" in entry and list_name != "areas":
        yield f'"{entry}": an entry cannot be negated. List what must stay out under "exclude", without the !.'
    elif tidy != entry.removesuffix("/"):
        yield f'Write "{entry}" as "{tidy}": a plain path from the {start}, with / between folders.'
