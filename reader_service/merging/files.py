"""Merges a file as what it is: a note by words, and any other text by lines, if it can still be read afterwards."""

import re
import tomllib

from reader_service.merging.json_values import merged_json
from reader_service.merging.passages import plain
from reader_service.merging.pieces import pieces
from reader_service.merging.places import Merge, either, merge
from site_builder.markdown.model import Options
from site_builder.media import extension
from site_builder.source.yaml_nodes import InvalidYaml, read_yaml

LONGEST_FILE = 10_000_000
"""Characters. Of a longer text, only a whole side can be taken."""

_JSON = ("json", "canvas", "excalidraw")
_YAML = ("base", "yml", "yaml")
_DRAWING = re.compile(r"^excalidraw-plugin:", re.MULTILINE)


def merge_file(path: str, base: str | None, ours: str, theirs: str, options: Options) -> Merge:
    """Only the end of `path` matters."""
    if ours == theirs or base in (ours, theirs):
        return Merge(theirs if base == ours else ours, [])
    suffix = extension(path)
    if max(len(base or ""), len(ours), len(theirs)) > LONGEST_FILE or (suffix == "md" and _is_drawing(path, ours)):
        return either(ours, theirs)
    if suffix == "md":
        return merge(base, ours, theirs, options)
    if base is None:
        return either(ours, theirs)
    by_lines = _by_lines(base, ours, theirs)
    if suffix in _JSON:
        try:
            return either(*merged_json(base, ours, theirs, by_lines))
        except (ValueError, RecursionError):
            return either(ours, theirs)
    is_readable = all(_is_readable(suffix, text, options) for text in set(by_lines))
    return either(*by_lines) if is_readable else either(ours, theirs)


def _is_drawing(path: str, text: str) -> bool:
    """Its scene is packed into lines that mean nothing apart."""
    return path.lower().endswith(".excalidraw.md") or (
        text.startswith("---") and _DRAWING.search(text.partition("\n---")[0]) is not None
    )


def _by_lines(base: str, ours: str, theirs: str) -> tuple[str, str]:
    """The merge with ours taken at each conflict, and with theirs."""
    found = list(pieces(*(plain(f"{text}\n") for text in (base, ours, theirs)), by_word=False))
    return (
        "".join((piece.merged or piece.ours).text for piece in found).removesuffix("\n"),
        "".join((piece.merged or piece.theirs).text for piece in found).removesuffix("\n"),
    )


def _is_readable(suffix: str, text: str, options: Options) -> bool:
    try:
        if suffix == "toml":
            tomllib.loads(text)
        elif suffix in _YAML:
            read_yaml(text, 1, options.nesting)
    except (tomllib.TOMLDecodeError, InvalidYaml, RecursionError):
        return False
    return True
