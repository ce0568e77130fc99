"""The [markdown] table of pressmark.toml."""

from typing import Literal

from msgspec import Struct

Extension = Literal["abbr", "arithmatex", "attr_list", "caret", "def_list", "emoji", "keys", "mark", "tilde"]


class Markdown(Struct, frozen=True):
    strict_line_breaks: bool | None = None
    mkdocs: bool = False
    without: tuple[Extension, ...] = ()
    anchors: Literal["ascii", "unicode", "unicode-cased"] = "ascii"
    line_numbers: bool = False
    snippet_folders: tuple[str, ...] = (".",)
    append: tuple[str, ...] = ()
