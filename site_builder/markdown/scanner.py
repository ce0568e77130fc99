"""Looking ahead for what closes a comment, a code span or maths, in time linear in the text."""

import re
from functools import lru_cache

COMMENT_OPENERS = ("%%", "<!--")

_FENCE = r"^[ \t>]*+(?:(?:[-*+]|[0-9]{1,9}[.)]) ++)?(?P<fence>`{3,}+(?![^`\n]*`)|~{3,}+)"
_IN_COMMENT = {
    "%%": re.compile(rf"{_FENCE}|(?P<closer>%%)|(?P<code>`+)|\\[\\%`]", re.MULTILINE),
    "<!--": re.compile(rf"{_FENCE}|(?P<closer>-->)", re.MULTILINE),
}
_LINE_END = re.compile(r"\n|\Z")
_DOUBLE_DOLLAR = re.compile(r"(?<!\\)\$\$")
_DOLLAR = re.compile(r"(?<!\\)\$")
_BACKTICK = re.compile(r"(?<!\\)`")
_PERCENT_MARKER = re.compile(r"(?<!\\)%%")
_CHINESE_PUNCTUATION = re.compile(r"[\u3001\u3002\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f]")


@lru_cache(maxsize=64)
def _closing_fence(fence: str) -> re.Pattern[str]:
    return re.compile(rf"^[ \t>]*+{fence[0]}{{{len(fence)},}}+(?=[ \t]*(?:$|%%|-->))", re.MULTILINE)


@lru_cache(maxsize=64)
def _closing_backticks(count: int) -> re.Pattern[str]:
    return re.compile(rf"(?<!`)`{{{count}}}(?!`)|\n")


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[re.Pattern[str], tuple[int, re.Match[str] | None]] = {}
        self._unclosed_from: dict[str, int] = {}

    def find(self, pattern: re.Pattern[str], position: int) -> re.Match[str] | None:
        """A search that remembers its answer, so that a thousand openers do not each read to the end."""
        if known := self._found.get(pattern):
            searched_from, match = known
            if searched_from <= position and (match is None or position <= match.start()):
                return match
        match = pattern.search(self.text, position)
        self._found[pattern] = (position, match)
        return match

    def line_end(self, position: int) -> int:
        match = self.find(_LINE_END, position)
        return match.start() if match else len(self.text)

    def comment_end(self, start: int) -> int | None:
        """Where the comment opened at `start` ends. Code within it cannot close it: Mermaid is full of both markers."""
        opener = "%%" if self.text[start] == "%" else "<!--"
        if start >= self._unclosed_from.get(opener, len(self.text)):
            return None
        position = start + 2
        while match := self.find(_IN_COMMENT[opener], position):
            position = match.end()
            if match.lastgroup == "closer":
                return position
            if match.lastgroup == "code":
                position = self.code_end(match.start(), position) or position
            elif match.lastgroup == "fence" and (fence := self.find(_closing_fence(match["fence"]), position)):
                position = fence.end()
        self._unclosed_from[opener] = start
        return None

    def code_end(self, start: int, after_backticks: int) -> int | None:
        """Where a code span ends, if it does on its own line."""
        match = self.find(_closing_backticks(after_backticks - start), after_backticks)
        return match.end() if match and match[0] != "\n" else None

    def maths_end(self, start: int) -> int | None:
        is_display = self.text.startswith("$$", start)
        after_opener = start + (2 if is_display else 1)
        closer = self.find(_DOUBLE_DOLLAR if is_display else _DOLLAR, after_opener)
        if not closer:
            return None
        tex = self.text[after_opener : closer.start()]
        if _ends_in_comment(tex) or (not is_display and self._is_prose(tex, start, closer.end())):
            return None
        return closer.end()

    def _is_prose(self, tex: str, start: int, end: int) -> bool:
        """Whether what lies between two single dollars is the text between two prices, or runs into code."""
        if tex != tex.strip() or self.text[end : end + 1].isdecimal() or _BACKTICK.search(tex):
            return True
        # Chinese has no spaces to tell a price by, so its punctuation does.
        is_amount = tex[:1].isdecimal() or self.text[start - 1 : start].isdecimal()
        return is_amount and "\\" not in tex and bool(_CHINESE_PUNCTUATION.search(tex))


def _ends_in_comment(tex: str) -> bool:
    """In `$5 <!-- was 4$ -->` the second dollar is the comment's."""
    return len(_PERCENT_MARKER.findall(tex)) % 2 == 1 or tex.rfind("<!--") > tex.rfind("-->")
