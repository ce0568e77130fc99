"""Finds the conflict markers that an edit would publish."""

import re
from collections import Counter
from collections.abc import Iterator

from reader_service.documents.differences import differences
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.markdown.model import Options
from site_builder.markdown.parser import tokens
from site_builder.source.frontmatter import split_frontmatter

_CANDIDATE = re.compile(r" {0,3}(?:([<>|])\1{6}(?:[ \t].*)?|(=)={6}[ \t]*)")
_TELLING = re.compile(r"<{7}|>{7}")
# With one of the names that git and Pressmark give a side, the line is no deep quote.
_NAMED_END = re.compile(
    r" *>{7} (?:ours|theirs|HEAD|main|master|Stashed changes|(?:origin|refs)/\S+|[0-9a-f]{7,64}(?: \(.*)?)\s*"
)
_TAG = re.compile("\ue000([0-9]+)\ue000")
_CODE_BLOCKS = ("fence", "code_block")


def added_markers(old: str | None, new: str, options: Options) -> list[int]:
    """The lines of `new`, from 1, with a marker outside code that `old` does not have. Both have LF line ends."""
    if not (found := _markers(new, options)):
        return []
    known = Counter(_markers(old or "", options).values())
    if not known:
        return list(found)
    # Of two markers that read the same, the one on a changed line is the new one.
    changed = {line.new for hunk in differences(old or "", new) for line in hunk.lines if line.kind == "added"}
    added = []
    for number in sorted(found, key=changed.__contains__):
        known[found[number]] -= 1
        if known[found[number]] < 0:
            added.append(number)
    return sorted(added)


def marker_error(path: str, line: int) -> Diagnostic:
    message = (
        "This line is a conflict marker, left by an unfinished merge. Keep the text that you want and remove the "
        "lines that begin with <<<<<<<, ======= and >>>>>>>, or put them in a code block."
    )
    return error("conflict_marker", message, path, line)


def _markers(text: str, options: Options) -> dict[int, str]:
    """Without an opening marker, `=======` underlines a heading and `>>>>>>>` begins a quote."""
    if not _TELLING.search(text):
        return {}
    lines = text.split("\n")
    signs = {n: match[1] or match[2] for n, line in enumerate(lines, 1) if (match := _CANDIDATE.fullmatch(line))}
    in_code = set(_in_code(lines, signs, options)) if signs else set()
    found, is_open = {}, False
    for number, sign in signs.items():
        line = lines[number - 1]
        if number not in in_code and (is_open or sign == "<" or _NAMED_END.fullmatch(line)):
            found[number], is_open = line.strip(), sign != ">"
    return found


def _in_code(lines: list[str], signs: dict[int, str], options: Options) -> Iterator[int]:
    # Inline code does not know its lines, so each opening marker carries its own number through the parser.
    tagged = (
        line.replace("<" * 7, f"{'<' * 7} \ue000{n}\ue000", 1) if n in signs else line
        for n, line in enumerate(lines, 1)
    )
    try:
        split = split_frontmatter("\n".join(tagged))
        stream = tokens(split.body, options)
    except Refused:
        return
    for token in stream:
        if token.type in _CODE_BLOCKS and token.map:
            yield from range(split.body_line + token.map[0], split.body_line + token.map[1])
        for child in token.children or ():
            if child.type == "code_inline":
                yield from map(int, _TAG.findall(child.content))
