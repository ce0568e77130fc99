"""Keeps the footnotes of notes apart when their Markdown is joined in one file."""

import re
from itertools import count

_CODE_OR_LABEL = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}(?!.*`)|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:.|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)"
    r"|\\."
    r"|\[\^(?P<label>[^\s\[\]]+)\](?P<colon>:)?"
    # Text in which none of those can start. To take it whole is many times quicker than to try at each character.
    r"|(?:[^`\\\[\n]+|\n(?![ \t>]*[`~]))+",
    re.MULTILINE,
)
MAYBE_DEFINITION = re.compile(rb"\[\^[^\s\[\]]+\]:")
"""Markdown without it, in UTF-8, defines no footnote."""


def with_unused_labels(markdown: str, used: dict[str, int]) -> str:
    """Renames each footnote whose label is in `used`, and adds the note's labels to it. Letter case does not count.

    With each label goes the last number that was put after it, since thousands of notes may all have a `[^1]`.
    """
    labels = [found for found in _CODE_OR_LABEL.finditer(markdown) if found["label"]]
    defined = {found["label"].lower() for found in labels if found["colon"]}
    clashing = sorted(label for label in defined if label in used)
    used |= {label: used.get(label, 1) for label in defined}
    renamed = {}
    for label in clashing:
        used[label] = next(n for n in count(used[label] + 1) if f"{label}-{n}" not in used)
        renamed[label] = f"{label}-{used[label]}"
        used[renamed[label]] = 1
    pieces, done = [], 0
    for found in labels:
        if name := renamed.get(found["label"].lower()):
            pieces += [markdown[done : found.start("label")], name]
            done = found.end("label")
    return "".join([*pieces, markdown[done:]])
