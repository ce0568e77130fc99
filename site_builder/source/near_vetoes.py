"""Finds vetoes that were typed where YAML does not read them as properties. They hold a note back all the same."""

import re
from collections.abc import Iterator, Sequence

from site_builder.source.model import Veto
from site_builder.source.property_text import as_shown, normalised
from site_builder.source.stray_frontmatter import stray_blocks
from site_builder.source.veto_values import NAMES, is_veto
from site_builder.source.yaml_nodes import Node

_ENTRY = re.compile(rf"""[\s"'“”‘’{{\[+;.—–-]*+({"|".join(NAMES)})[\s"'“”‘’]*+(?:::?|=|;)(.*)""")
_ITEM = re.compile(r"\s*+(?:-\s*+|(?=\S)(?<=\s))([^:=;]+)")
_REMARK = re.compile(r"\s#\s.*")
_HASHED = re.compile(r"#([^\s#,]+)|^[^#]*+#\s++(\S++)\s*+$")
_BETWEEN_WORDS = re.compile(r"[,、(/]|\s(?=#)")
_WORD = re.compile(r"[^\W_](?:.*[^\W_])?")
_TAKES_NO_MAPPING = frozenset(
    """alias aliases author categories category created cssclass cssclasses date description draft modified permalink
    publish related status summary tag tags title type updated visibility""".split()  # noqa: SIM905
)


def in_frontmatter(text: str, first_line: int, root: Node) -> Iterator[Veto]:
    """Of frontmatter that YAML has read as the mapping `root`."""
    lines = text.split("\n")
    properties = list(root.value.items()) if isinstance(root.value, dict) else []
    starts = [node.line - first_line for _, node in properties]
    for (key, node), start, end in zip(properties, starts, [*starts[1:], len(lines)], strict=False):
        name, own = key.lower(), lines[start : max(end, start + 1)]
        if name == "status" and is_veto(name, _words(normalised(as_shown(node.text()))), is_sure=True):
            yield Veto(name, node.line, is_near=True)
        elif name in ("status", "draft"):
            yield from _read_as_comment(name, node, own)
        elif name not in NAMES:
            yield from _among([f"{key}: {node.text()}" if node.value else key], node.line, is_sure=True)
        # In `review: {status: draft}`, the status is the review's.
        if name in _TAKES_NO_MAPPING or not _has_mapping(node):
            yield from _among(own[1:], node.line + 1, is_sure=False)


def in_body(body: str, first_line: int) -> Iterator[Veto]:
    lowered = body.lower()
    if any(name in lowered for name in NAMES):  # Far quicker than the search, and most notes end here.
        for block in stray_blocks(body):
            yield from _among(block.lines, first_line + block.line, is_sure=block.is_sure)


def _words(value: str) -> list[str]:
    """Each without the quotes, brackets and other marks around it."""
    return [word[0] if (word := _WORD.search(part)) else "" for part in _BETWEEN_WORDS.split(value.rstrip(","))]


def _has_mapping(node: Node) -> bool:
    return isinstance(node.value, dict) or (isinstance(node.value, list) and any(map(_has_mapping, node.value)))


def _read_as_comment(name: str, node: Node, lines: Sequence[str]) -> Iterator[Veto]:
    """`status: #draft` is a tag to its author. `status: done # or draft` is a remark."""
    for number, line in enumerate(map(normalised, lines), node.line):
        for tag, spaced in _HASHED.findall(line):
            is_value = not node.text() or (name == "status" and tag)
            if is_value and is_veto(name, _words(tag or spaced), is_sure=False):
                yield Veto(name, number, is_near=True)


def _among(lines: Sequence[str], first_line: int, *, is_sure: bool) -> Iterator[Veto]:
    plain = [normalised(line).replace("**", "") for line in lines]
    for index, line in enumerate(plain):
        for entry in line.split(",") if line.lstrip().startswith("{") else [line]:
            if match := _ENTRY.match(entry):
                value = _REMARK.sub("", match[2]).strip() or _items_below(plain, index)
                if is_veto(match[1], _words(value), is_sure=is_sure):
                    yield Veto(match[1], first_line + index, is_near=True)


def _items_below(lines: Sequence[str], index: int) -> str:
    items = []
    while (index := index + 1) < len(lines) and (item := _ITEM.fullmatch(lines[index])):
        items.append(item[1])
    return ",".join(items)
