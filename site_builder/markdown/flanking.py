"""Whether a run of marks such as `**` can open or close emphasis, which the characters beside it decide."""

from functools import lru_cache

from markdown_it.common.utils import isPunctChar, isWhiteSpace

_CJK = (
    *(("\u1100", "\u11ff"), ("\u2e80", "\ua4cf"), ("\uac00", "\ud7af"), ("\uf900", "\ufaff")),
    *(("\ufe30", "\ufe4f"), ("\uff00", "\uffef"), ("\U00020000", "\U0003ffff")),
)
"""First and last characters. A pattern of them is slow to compile."""
_SPACE, _PUNCTUATION, _WORD = range(3)


def _weight(character: str) -> int:
    if not character or isWhiteSpace(ord(character)):
        return _SPACE
    return _PUNCTUATION if isPunctChar(character) else _WORD


@lru_cache(maxsize=8192)
def flanking(before: str, after: str, splits_words: bool, is_last: bool) -> tuple[bool, bool]:
    """`is_last` says that `after` lies outside the label or the text that is being read."""
    # Chinese puts no space after `**注意：**`, so beside it punctuation does not stop emphasis, but for `_`.
    is_beside_cjk = any(first <= before <= last or first <= after <= last for first, last in _CJK)
    if splits_words and is_beside_cjk and before.strip() and after.strip():
        return True, True
    left, right = _weight(before), _SPACE if is_last else _weight(after)
    if left != right:
        return left < right, left > right
    is_both = left == _PUNCTUATION or (left == _WORD and splits_words)
    return is_both, is_both
