"""URLs and mail addresses, bare or in angle brackets."""

import re

from site_builder.markdown.source import unmasked
from site_builder.markdown.states import InlineState

_URL_START = r"(?<![A-Za-z0-9/.@-])(?:https?://|www\.)"

# CJK punctuation and quotes follow a URL without a space, as do comments, bold, footnotes and wikilinks.
_WIDE_PUNCTUATION = r"\u2014\u2018-\u201f\u2026\u3000-\u3004\u3008-\u303f\uff00-\uff65"
_OTHER_SYNTAX = r"%%|\\\||\*\*|\[[\[^]"
_CHARACTER = rf'(?!{_OTHER_SYNTAX})[^\s<>"`{_WIDE_PUNCTUATION}]'
_URL = re.compile(rf"{_URL_START}(?=\w)(?:{_CHARACTER})++")
# The bracket that closes an inline field ends its value, whatever follows.
_NO_BRACKET = rf"(?![\[\]()]){_CHARACTER}"
_URL_IN_FIELD = re.compile(rf"{_URL_START}(?=\w)(?:{_NO_BRACKET}|[\[(](?:{_NO_BRACKET})*+[\])])++(?=[\])])")
_TRAILING = "?!.,:;*_~='"
_PAIRS = {")": "(", "]": "["}
_MAILBOX = re.compile(r"(?<![A-Za-z0-9._+/:-])[A-Za-z0-9][A-Za-z0-9._+-]*\Z")
_DOMAIN = re.compile(r"@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,63}(?![A-Za-z0-9-]|:\S)")
_LONGEST_MAILBOX = 64
_IN_ANGLES = re.compile(r"<(?:([A-Za-z][A-Za-z0-9+.-]{1,31}:[^<>\x00-\x20]*)|[\w.+-]+@[A-Za-z0-9.-]+)>")


def _trimmed(url: str) -> str:
    """Without the sentence's punctuation, and without closing brackets that the URL did not open."""
    surplus = {closer: url.count(closer) - url.count(opener) for closer, opener in _PAIRS.items()}
    end = len(url)
    while (last := url[end - 1]) in _TRAILING or surplus.get(last, 0) > 0:
        if last in surplus:
            surplus[last] -= 1
        end -= 1
    return url[:end]


def bare_url(state: InlineState) -> bool:
    if state.linkLevel:
        return False
    is_value = "".join(state.unread[-3:]).endswith(("::", ":: "))
    match = _URL_IN_FIELD.match(state.src, state.pos, state.posMax) if is_value else None
    match = match or _URL.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    url = _trimmed(match[0])
    state.emit("url", state.pos + len(url), url, href=f"https://{url}" if url.startswith("www") else url)
    return True


def bare_address(state: InlineState) -> bool:
    """Called at the `@`, when the mailbox has been read as text."""
    domain = None if state.linkLevel else _DOMAIN.match(state.src, state.pos, state.posMax)
    mailbox = domain and _MAILBOX.search(state.src, max(state.pos - _LONGEST_MAILBOX, 0), state.pos)
    if not domain or not mailbox or not state.pending.endswith(mailbox[0]):
        return False
    state.pending = state.pending.removesuffix(mailbox[0])
    state.pos = mailbox.start()
    address = mailbox[0] + domain[0]
    state.emit("url", domain.end(), address, href=f"mailto:{address}")
    return True


def angled_url(state: InlineState) -> bool:
    match = None if state.linkLevel else _IN_ANGLES.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    url = unmasked(state.excerpt.masked(match.start() + 1, match.end() - 1))
    state.emit("url", match.end(), url, href=url if match[1] else f"mailto:{url}")
    return True
