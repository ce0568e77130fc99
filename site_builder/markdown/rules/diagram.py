"""Mermaid's `%%` remarks, which run to the end of their line. Its `%%{init: …}%%` directives are no remarks."""

import re

from site_builder.markdown.source import Excerpt

_DIRECTIVE = r"""%%\{\s*+["']?(?:init|initialize|config|wrap|nowrap)\b(?:(?:(?!%%)[\s\S])*+(?<=\})%%)?"""
_LABEL = r'"[^"\n]*+"|\[[^\[\]\n]*+\]|\([^()\n]*+\)|\b[0-9]++%%'
_REMARK = r"%%\{(?:(?!%%)[\s\S])*+(?<=\})%%.*|%%.*"
_PART = re.compile(f"{_DIRECTIVE}|{_LABEL}|(?P<remark>{_REMARK})")


def without_remarks(diagram: Excerpt) -> str:
    """They are recorded as comments."""
    text, kept, position = diagram.text, [], 0
    for part in _PART.finditer(text):
        if part["remark"]:
            before = text[position : part.start()].rstrip(" \t")
            diagram.source.budget.spend(1)
            diagram.source.comments.append(diagram.span(*part.span()))
            starts_line = before.endswith("\n") or (not before and (not position or text[position - 1] == "\n"))
            kept.append(before)
            position = part.end() + starts_line
    return "".join([*kept, text[position:]]).removesuffix("\n")
