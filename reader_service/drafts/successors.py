"""The text that a successor begins with: its predecessor's, less all that names, addresses or dates that note."""

import json
import posixpath
from collections.abc import Iterator, Mapping
from datetime import datetime

from site_builder.diagnostics import Refused
from site_builder.markdown.anchors import heading_key
from site_builder.markdown.model import Heading
from site_builder.outputs.slugs import as_written, note_place
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.parsing import options_for
from site_builder.snapshot.model import Document
from site_builder.source.config import Config
from site_builder.source.frontmatter import read_note, split_frontmatter
from site_builder.source.model import Properties, TextFile
from site_builder.source.names import fold
from site_builder.source.yaml_nodes import Node, read_yaml

_DATES = ("date", "created", "updated", "modified")
_OF_ONE_NOTE = frozenset(
    ("title", "aliases", "alias", "permalink", "slug", "id", "uid", "uuid", "supersedes", "superseded_by", *_DATES)
)
_MARKUP = str.maketrans({character: f"\\{character}" for character in "*_`$=~"})


def successor_text(text: str, old: Document, old_source: bytes, path: str, config: Config, *, retitle: bool) -> str:
    """A value that differs from the old note's is its author's own, and stays.

    An opening H1 that is the old title is replaced with `retitle`, or if it repeats the old `title` property.
    """
    try:
        file, properties = read_note(text.encode(), path, config.limits)
        old_file, former = read_note(old_source, old.path, config.limits)
        heading, is_alone = _opening_heading(file, config)
        old_heading, _ = _opening_heading(old_file, config)
    except Refused:  # The editor tells its author what cannot be read.
        return text
    name, old_name = (posixpath.splitext(posixpath.basename(each))[0] for each in (path, old.path))
    names_old = heading and is_alone and heading_key(heading.title) in map(heading_key, (old.title, old_name))
    if heading and names_old and (retitle or former.title):
        lines, number = text.split("\n"), file.body_line + heading.line - 2
        lines[number] = lines[number].replace(heading.source, name.translate(_MARKUP), 1)
        text = "\n".join(lines)

    rules = (rules for kind, rules in config.types.items() if fold(kind) == fold(properties.type))
    needed = {required.lower() for each in rules for required in each.required}
    if heading and old_heading and heading.title == old_heading.title and not names_old:
        needed.add("title")  # Or that heading would become the title.
    today = datetime.now(config.site.zone()).date().isoformat()
    fresh = {"title": _yaml(name), "aliases": _yaml([name]), "permalink": _yaml(note_place(path))}
    fresh |= dict.fromkeys(_DATES, today)
    values: dict[str, str | None] = {}
    for key, own in _copied(properties, former):
        if own or key.lower() not in needed:
            values[key] = own
        elif key.lower() in fresh:
            values[key] = fresh[key.lower()]
    return _with_values(text, values, config) if values else text


def _opening_heading(file: TextFile, config: Config) -> tuple[Heading | None, bool]:
    """The H1 that the text opens with, and whether it is the only one."""
    parsed = parse_body(file.to_parse, options_for(config))
    is_alone = sum(heading.level == 1 for heading in parsed.headings) == 1
    return parsed.headings[0] if parsed.starts_with_title else None, is_alone


def _copied(properties: Properties, former: Properties) -> Iterator[tuple[str, str | None]]:
    """Each such property as it is typed, with what is the author's own in it."""
    old = {key.lower(): node for key, node in former.nodes.items()}
    for key, node in properties.nodes.items():
        if (name := key.lower()) == "aliases":
            own = [alias for alias in properties.aliases if fold(alias) not in map(fold, former.aliases)]
            if len(own) < len(properties.aliases):
                yield key, _yaml(own) if own else None
        elif name in _OF_ONE_NOTE and name in old and _meaning(name, node) == _meaning(name, old[name]):
            yield key, None


def _meaning(name: str, node: Node) -> str:
    return fold(as_written(node.text())) if name == "permalink" else node.text()


def _yaml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _with_values(text: str, values: Mapping[str, str | None], config: Config) -> str:
    """A value is one line of YAML. None removes the property."""
    split = split_frontmatter(text)
    block, shift = split.frontmatter or "", text.index("\n", text.index("-")) + 1
    root = read_yaml(block, 0, config.limits.nesting)
    assert isinstance(root.value, dict)
    if all(values.get(key, "") is None for key in root.value):
        return split.body
    rewrite = _in_braces if block[root.span[0]] == "{" else _in_lines
    return text[:shift] + rewrite(block, root.span, root.value, values) + text[shift + len(block) :]


def _in_lines(block: str, span: tuple[int, int], nodes: dict[str, Node], values: Mapping[str, str | None]) -> str:
    lines, indent = block.split("\n"), block[block.rfind("\n", 0, span[0]) + 1 : span[0]]
    for key, node in reversed(nodes.items()):
        if key in values:
            last = max(node.line, block[: node.span[1]].rstrip().count("\n"))
            lines[node.line : last + 1] = [f"{indent}{key}: {values[key]}"] if values[key] else []
    return "\n".join(lines)


def _in_braces(block: str, span: tuple[int, int], nodes: dict[str, Node], values: Mapping[str, str | None]) -> str:
    entries, start = [], span[0] + 1
    for key, node in nodes.items():
        if key not in values:
            entries.append(block[start : node.span[1]].lstrip(", \t\n"))
        elif values[key]:
            entries.append(f"{key}: {values[key]}")
        start = node.span[1]
    return f"{block[: span[0]]}{{{', '.join(entries)}}}{block[span[1] :]}"
