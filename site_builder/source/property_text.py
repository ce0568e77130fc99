"""What a reader gets to see of a property's text."""

import re
import unicodedata

from site_builder.hiding import without_hidden_elements
from site_builder.query_syntax import inline_query

_MAY_HIDE = re.compile("[%<`]")
_COMMENT = re.compile(r"%%.*?%%|<!--.*?-->", re.DOTALL)
_INVISIBLE = re.compile("[\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")
_CODE = re.compile(r"`([^`]*+)`")
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
LOCAL_LINK = re.compile(
    r"""!?\[(?P<label>[^\[\]]*)\]\((?!<?(?:[a-z][a-z0-9+.-]*:|//))
    (?:<(?P<bracketed>[^<>]*)>|(?P<bare>(?:[^\s()]|\([^\s()]*\))+))(?:\s+"[^"]*")?\)""",
    re.VERBOSE | re.IGNORECASE,
)
"""A Markdown link to a file of the vault."""


def without_comments(value: str) -> str:
    """Hidden HTML and inline queries count as comments."""
    if not _MAY_HIDE.search(value):
        return value
    value = _COMMENT.sub("", value)
    if "`" in value:
        value = _CODE.sub(lambda code: "" if inline_query(code[1]) else code[0], value)
    return without_hidden_elements(value) if "</" in value else value


def blanked_comments(value: str) -> str:
    """Spaces stand for them, so offsets hold."""
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), value)


def as_shown(value: str) -> str:
    """Without what its author hid: comments, and the targets of labelled links into the vault."""
    value = without_comments(value)
    return (LOCAL_LINK.sub(r"\g<label>", _WIKILINK.sub(r"\1", value)) if "[" in value else value).strip()


def normalised(text: str) -> str:
    """In lower case, without invisible characters, and with ASCII for an input method's full-width forms."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()


def statuses(value: str) -> set[str]:
    """Obsidian's users also write a status as a list, a link or a tag."""
    return {word.strip().removeprefix("#").casefold() for word in as_shown(value).split(",")}
