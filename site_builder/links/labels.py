"""The few words that Pressmark adds to a body, and the title that it gives a note."""

import posixpath
import re
from typing import NamedTuple

from site_builder.links.outline import Outline

_COMMENT = re.compile(r"%%.*?%%|<!--.*?-->", re.DOTALL)
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")


class Labels(NamedTuple):
    unavailable: str
    view: str
    open_note: str
    back: str


_ENGLISH = Labels("Not available", "{}: open this note in Obsidian to see it", "Open {}", "Back to the text")
_CHINESE = Labels("内容不可用", "{}：请在 Obsidian 中打开本笔记查看", "打开 {}", "返回正文")


def labels(language: str) -> Labels:
    return _CHINESE if language.lower().startswith("zh") else _ENGLISH


def as_shown(value: str) -> str:
    """A property's text without what its author hid: comments, and the targets of labelled wikilinks."""
    return _WIKILINK.sub(r"\1", _COMMENT.sub("", value)).strip()


def title(outline: Outline) -> str:
    heading = outline.title_heading
    return (
        as_shown(outline.note.properties.title)
        or (heading.title.strip() if heading else "")
        or posixpath.splitext(posixpath.basename(outline.note.path))[0]
    )
