"""The words of the site's interface: Material's in some seventy languages, and Pressmark's own in three."""

import re
from collections.abc import Callable
from functools import lru_cache

from site_builder import material

_FROM_MATERIAL = {
    "edit": "action.edit",
    "footer": "footer",
    "navigation": "nav",
    "next": "footer.next",
    "outline": "toc",
    "previous": "footer.previous",
    "search": "search.placeholder",
    "search_count": "search.result.other",
    "search_hint": "search.result.placeholder",
    "search_none": "search.result.none",
    "search_one": "search.result.one",
    "skip": "action.skip",
    "tabs": "tabs",
    "updated": "source.file.date.updated",
}
# English, Simplified Chinese, Traditional Chinese.
_WORDS = {
    "theme": ("Switch between light and dark", "切换浅色与深色", "切換淺色與深色"),
    "close": ("Close", "关闭", "關閉"),
    "searching": ("Searching…", "正在搜索…", "正在搜尋…"),
    "search_tips": (
        'Narrow it with "a phrase", -word, tag:name or path:folder.',
        '可用 "短语"、-排除词、tag:标签 或 path:文件夹 缩小范围。',
        '可用 "片語"、-排除詞、tag:標籤 或 path:資料夾 縮小範圍。',
    ),
    "search_failed": (
        "Search could not be loaded. Press Enter to try again.",
        "无法加载搜索，按回车键重试。",
        "無法載入搜尋，按 Enter 鍵重試。",
    ),
    "search_reload": ("Reload this page to search.", "请刷新页面后再搜索。", "請重新整理頁面後再搜尋。"),
    "search_more": ("Show more", "显示更多", "顯示更多"),
    "more": ("More pages…", "更多页面…", "更多頁面…"),
    "backlinks": ("Linked from", "反向链接", "反向連結"),
    "graph": ("Graph", "关系图", "關係圖"),
    "nearby": ("Nearby pages", "局部关系图", "局部關係圖"),
    "related": ("Related", "相关页面", "相關頁面"),
    "supersedes": ("Replaces", "取代了", "取代了"),
    "tags": ("Tags", "标签", "標籤"),
    "properties": ("Properties", "属性", "屬性"),
    "superseded": ("This page is superseded.", "本页已废弃。", "本頁已廢棄。"),
    "successor": ("Read instead:", "请改阅：", "請改閱："),
    "empty": ("Nothing is published here yet.", "这里还没有发布任何内容。", "這裡還沒有發布任何內容。"),
    "not_found": ("Page not found", "找不到页面", "找不到頁面"),
    "not_found_hint": (
        "It may have moved. Try the search, or start again from the home page.",
        "页面可能已移动。请试试搜索，或回到首页。",
        "頁面可能已移動。請試試搜尋，或回到首頁。",
    ),
    "home": ("Home", "首页", "首頁"),
}
_RIGHT_TO_LEFT = ("ar", "fa", "he", "ur")


def _parts(language: str) -> list[str]:
    return re.split("[-_]", language.lower())


def base_language(language: str) -> str:
    return _parts(language)[0]


def direction(language: str) -> str:
    return "rtl" if base_language(language) in _RIGHT_TO_LEFT else "ltr"


def translations_for(language: str) -> Callable[[str], str]:
    """Material's, by its own keys."""
    script = ["zh-TW"] if _is_traditional(language) else []
    return material.translations("-".join(_parts(language)), *script, base_language(language))


@lru_cache(maxsize=16)
def words_for(language: str) -> dict[str, str]:
    column = 0 if base_language(language) != "zh" else 2 if _is_traditional(language) else 1
    translation = translations_for(language)
    own = {key: words[column] for key, words in _WORDS.items()}
    return own | {key: translation(theirs) for key, theirs in _FROM_MATERIAL.items()}


def _is_traditional(language: str) -> bool:
    base, *rest = _parts(language)
    return base == "zh" and "hans" not in rest and not {"hant", "tw", "hk", "mo"}.isdisjoint(rest)
