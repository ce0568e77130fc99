"""Keeps the footnotes of notes apart when their Markdown is joined in one file."""

import re
from itertools import count

_CODE_OR_LABEL = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}(?!.*`)|~{3,})(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:.|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)"
    r"|\\."
    r"|\[\^(?P<label>[^\s\[\]]+)\](?P<colon>:)?",
    re.MULTILINE,
)


def with_unused_labels(markdown: str, used: dict[str, int]) -> str:
    """Renames each footnote whose label is in `used`, and adds the note's labels to it. Letter case does not count.

    With each label goes the last number that was put after it, since thousands of notes may all have a `[^1]`.
    """
    if "[^" not in markdown:
        return markdown
    defined = {found["label"].lower() for found in _CODE_OR_LABEL.finditer(markdown) if found["colon"]}
    clashing = sorted(label for label in defined if label in used)
    used |= {label: used.get(label, 1) for label in defined}
    renamed = {}
    for label in clashing:
        used[label] = next(n for n in count(used[label] + 1) if f"{label}-{n}" not in used)
        renamed[label] = f"{label}-{used[label]}"
        used[renamed[label]] = 1

    def rename(found: re.Match[str]) -> str:
        name = renamed.get((found["label"] or "").lower())
        return f"[^{name}]{found['colon'] or ''}" if name else found[0]

    return _CODE_OR_LABEL.sub(rename, markdown)
