"""Code that is a query, as the slot that will stand for it."""

import re

from site_builder.markdown.model import Query
from site_builder.markdown.scanner import Scanner
from site_builder.query_syntax import block_query, inline_query

_COMMENT_OPENER = re.compile("%%|<!--")


def fenced_query(language: str, code: str, line: int) -> Query | None:
    if not language and code.lstrip().startswith("=") and "\n=" not in code.lstrip():
        # Dataview runs such a block as an inline query. One with a language, or with steps, is meant to be read.
        query = expression_query(code, line)
        return query if query and query.language else None
    label = block_query(language)
    if label is None:
        return None
    if language in ("base", "dataview"):
        text = _without_comments(code).removesuffix("\n")
        return Query(label, "base" if language == "base" else "dataview", text, line, is_block=True)
    return Query(label, line=line, is_block=True)


def expression_query(code: str, line: int) -> Query | None:
    """Of `= expression`, or of a script's `$= expression`."""
    expression = _without_comments(code).strip()
    # Either may look like one: what its author hid in a query must not be shown as code.
    label = inline_query(expression) or inline_query(code)
    if label is None:
        return None
    return Query(label, "dataview", expression[1:].strip(), line) if expression[0] == "=" else Query(label, line=line)


def _without_comments(code: str) -> str:
    """Their line breaks go too, since within a quoted text those would show in the result."""
    scanner = Scanner(code)
    kept = []
    position = kept_from = 0
    while opener := _COMMENT_OPENER.search(code, position):
        position = opener.end()
        if end := scanner.comment_end(opener.start()):
            kept.append(code[kept_from : opener.start()])
            position = kept_from = end
    return "".join(kept) + code[kept_from:]
