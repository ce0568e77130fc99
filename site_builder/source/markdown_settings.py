"""The [markdown] table of pressmark.toml."""

import posixpath
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Literal

from msgspec import Struct

from site_builder.source.schema import Problem

_MOST_PATHS = 100

Extension = Literal["abbr", "arithmatex", "attr_list", "caret", "def_list", "emoji", "keys", "mark", "tag", "tilde"]


class Markdown(Struct, frozen=True):
    strict_line_breaks: bool | None = None
    mkdocs: bool = False
    without: tuple[Extension, ...] = ()
    anchors: Literal["ascii", "unicode", "unicode-cased"] = "ascii"
    line_numbers: bool = False
    snippet_folders: tuple[str, ...] = (".",)
    append: tuple[str, ...] = ()

    @property
    def follows_obsidian(self) -> bool:
        """Whether Obsidian's own setting decides about line breaks. In MkDocs' dialect they are strict."""
        return self.strict_line_breaks is None and not self.mkdocs


def markdown_problems(markdown: Markdown, depth: int) -> Iterator[Problem]:
    """`depth` is how many folders the workspace lies below its repository's root."""
    for name, paths in (("snippet_folders", markdown.snippet_folders), ("append", markdown.append)):
        if len(paths) > _MOST_PATHS:
            yield Problem(("markdown", name), f'"markdown.{name}" can hold {_MOST_PATHS} paths.')
        for path in paths:
            is_above = name == "snippet_folders" and posixpath.normpath(path).split("/").count("..") > depth
            if not path.strip() or PureWindowsPath(path).anchor or "://" in path or "\\" in path or is_above:
                message = f'"{path}" is not a path in the repository. Write one such as "docs/includes", with /.'
                yield Problem(("markdown", name), message)
