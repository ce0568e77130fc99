"""The few words that Pressmark adds to a body, and the title that it gives a note."""

import posixpath
from typing import NamedTuple

from site_builder.links.outline import Outline
from site_builder.query.render.blocks import Words
from site_builder.source.property_text import as_shown


class Labels(NamedTuple):
    unavailable: str
    view: str
    unlisted: str
    open_note: str
    back: str
    failed: str
    results: Words
    drawing: str
    notices: dict[str, str]


_ENGLISH = Labels(
    unavailable="Not available",
    view="{}: open this note in Obsidian to see it",
    unlisted="{}: not available",
    open_note="Open {}",
    back="Back to the text",
    failed="{}: it could not be run",
    results=Words(no_results="No results", as_of="Results as of {}", inline_as_of=" (as of {})"),
    drawing="Drawing",
    notices={
        "damaged_canvas": "Canvas: it could not be read",
        "damaged_card": "Card: it could not be read",
        "damaged_drawing": "Drawing: it could not be read",
        "empty_canvas": "This canvas is empty",
        "empty_drawing": "This drawing is empty",
        "missing_snippet": "Not available",
        "plugin_block": "A MkDocs plugin made this part, so it cannot be shown",
    },
)
_CHINESE = Labels(
    unavailable="内容不可用",
    view="{}：请在 Obsidian 中打开本笔记查看",
    unlisted="{}：内容不可用",
    open_note="打开 {}",
    back="返回正文",
    failed="{}：无法运行",
    results=Words(no_results="没有结果", as_of="结果截至 {}", inline_as_of="（截至 {}）"),
    drawing="绘图",
    notices={
        "damaged_canvas": "白板：无法读取",
        "damaged_card": "卡片：无法读取",
        "damaged_drawing": "绘图：无法读取",
        "empty_canvas": "这个白板是空的",
        "empty_drawing": "这幅绘图是空的",
        "missing_snippet": "内容不可用",
        "plugin_block": "这部分由 MkDocs 插件生成，无法显示",
    },
)


def labels(language: str) -> Labels:
    return _CHINESE if language.lower().startswith("zh") else _ENGLISH


def title(outline: Outline) -> str:
    heading, name = outline.title_heading, posixpath.splitext(posixpath.basename(outline.note.path))[0]
    return (
        as_shown(outline.note.properties.title)
        or (heading.title.strip() if heading else "")
        or (name.removesuffix(".excalidraw") or name)
    )
