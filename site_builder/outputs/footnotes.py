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


def with_unused_labels(markdown: str, used: set[str]) -> str:
    """Renames each footnote whose label is in `used`, and adds the note's labels to it. Letter case does not count."""
    if "[^" not in markdown:
        return markdown
    defined = {found["label"].lower() for found in _CODE_OR_LABEL.finditer(markdown) if found["colon"]}
    clashing = sorted(defined & used)
    used |= defined
    renamed = {}
    for label in clashing:
        renamed[label] = next(name for n in count(2) if (name := f"{label}-{n}") not in used)
        used.add(renamed[label])

    def rename(found: re.Match[str]) -> str:
        name = renamed.get((found["label"] or "").lower())
        return f"[^{name}]{found['colon'] or ''}" if name else found[0]

    return _CODE_OR_LABEL.sub(rename, markdown)
