"""Splits a note into frontmatter and body. What may have been meant as frontmatter never becomes body."""

import hashlib
import re
from collections.abc import Mapping
from types import MappingProxyType

from frontmatter.default_handlers import BaseHandler
from msgspec import Struct
from msgspec.structs import replace

from site_builder.diagnostics import Refused, error
from site_builder.forms import form_of
from site_builder.source import near_vetoes
from site_builder.source.config import Limits
from site_builder.source.encoding import decode
from site_builder.source.model import Properties, TextFile
from site_builder.source.properties import read_properties
from site_builder.source.yaml_nodes import InvalidYaml, read_yaml

_DEFAULT_LIMITS = Limits()
_NONE_KNOWN: Mapping[str, Properties] = MappingProxyType({})
_OPENING = re.compile(r"(?:[^\S\n]*\n)* {0,3}-{3,}[^\S\n]*\n")
# A URL and a time of day have a colon too. A name of several words counts only with a space after its colon.
_PROPERTY = re.compile(
    r"""^[ \t{"']*\w(?:[\w.-]*["']?(?::(?!//|(?<=\d:)\d)|：)|[\w ./()-]{0,63}["']?:(?!\S))""", re.MULTILINE
)
_VETO = re.compile(r"""^[ \t"'-]*(?:publish|draft|visibility|status)[ \t"']*[:：=]""", re.MULTILINE | re.IGNORECASE)


class Split(Struct, frozen=True):
    frontmatter: str | None
    """The text between the two rules; None if the note has none."""
    frontmatter_line: int
    body: str
    body_line: int


class _Handler(BaseHandler):
    """Unlike the library's own, leaves prose between two rules alone, and strips nothing."""

    FM_BOUNDARY = re.compile(r"^-{3,}[^\S\n]*(?:\n|\Z)", re.MULTILINE)

    def detect(self, text: str) -> bool:
        opening = _OPENING.match(text)
        if opening is None:
            return False
        block, *after = self.FM_BOUNDARY.split(text[opening.end() :], 1)
        if _VETO.search(block):
            return True
        if after:
            return not block.strip() or _PROPERTY.search(block) is not None
        return _PROPERTY.search(block.lstrip().partition("\n\n")[0]) is not None

    def split(self, text: str) -> tuple[str, str]:
        return super().split(text.lstrip())


def split_frontmatter(text: str, path: str = "") -> Split:
    """Takes decoded text. Raises Refused, naming `path`, if the frontmatter is never closed."""
    handler = _Handler()
    if not handler.detect(text):
        return Split(None, 1, text, 1)
    opening_line = text.count("\n", 0, text.index("-")) + 1
    try:
        block, body = handler.split(text)
    except ValueError:
        message = "The frontmatter is never closed. End it with a line that holds only ---."
        raise Refused(error("frontmatter", message, path, opening_line)) from None
    return Split(block, opening_line + 1, body, opening_line + block.count("\n") + 2)


def read_note(
    data: bytes, path: str = "", limits: Limits = _DEFAULT_LIMITS, known: Mapping[str, Properties] = _NONE_KNOWN
) -> tuple[TextFile, Properties]:
    """`path` is a workspace path. Raises Refused if the encoding or the frontmatter is at fault.

    `known` has what this gave with the same limits, by the SHA-256 of the bytes.
    """
    split, digest = split_frontmatter(decode(data, path).text, path), hashlib.sha256(data).hexdigest()
    properties = known.get(digest) or _properties(split, path, limits)
    return TextFile(path, data, digest, split.body, split.body_line, form_of(path, properties.nodes)), properties


def _properties(split: Split, path: str, limits: Limits) -> Properties:
    stray = tuple(near_vetoes.in_body(split.body, split.body_line))
    if split.frontmatter is None:
        return Properties(near_vetoes=stray)
    if len(split.frontmatter.encode()) > limits.frontmatter_bytes:
        limit = f"{limits.frontmatter_bytes:,} bytes ([limits] frontmatter_bytes)"
        raise Refused(error("too_large", f"The frontmatter is over {limit}. Shorten it, or raise the limit.", path))
    try:
        root = read_yaml(split.frontmatter, split.frontmatter_line, limits.nesting)
        properties = read_properties(root)
    except InvalidYaml as problem:
        message = f"The frontmatter cannot be read. {problem.message}"
        raise Refused(error("frontmatter", message, path, problem.line)) from None
    misread = near_vetoes.in_frontmatter(split.frontmatter, split.frontmatter_line, root)
    return replace(properties, near_vetoes=(*misread, *stray))
