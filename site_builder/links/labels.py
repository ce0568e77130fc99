"""The few words that Pressmark adds to a body, and the title that it gives a note."""

import posixpath
from typing import NamedTuple

from site_builder.links.outline import Outline
from site_builder.source.property_text import as_shown


class Labels(NamedTuple):
    unavailable: str
    view: str
    open_note: str
    back: str


_ENGLISH = Labels("Not available", "{}: open this note in Obsidian to see it", "Open {}", "Back to the text")
_CHINESE = Labels("内容不可用", "{}：请在 Obsidian 中打开本笔记查看", "打开 {}", "返回正文")


def labels(language: str) -> Labels:
    return _CHINESE if language.lower().startswith("zh") else _ENGLISH


def title(outline: Outline) -> str:
    heading = outline.title_heading
    return (
        as_shown(outline.note.properties.title)
        or (heading.title.strip() if heading else "")
        or posixpath.splitext(posixpath.basename(outline.note.path))[0]
    )
