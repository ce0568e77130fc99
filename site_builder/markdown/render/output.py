"""What the parts of the renderer write to."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from site_builder.markdown.anchors import UniqueIds
from site_builder.markdown.maths.formulas import Formulas
from site_builder.markdown.model import Fragment, Part
from site_builder.markdown.render.edits import Comments, Edits
from site_builder.markdown.render.templates import escape
from site_builder.markdown.source import Source


@dataclass(slots=True)
class Findings:
    """Of the whole text. A snippet has a copy with its own first four, and shares the rest."""

    source: Source
    comments: Comments
    formulas: Formulas
    has_directions: bool
    """It has right-to-left text, so each block says which way it runs."""
    ids: UniqueIds
    tags: dict[str, None] = field(default_factory=dict)
    highlighted: int = 0
    """Characters of code."""
    footnotes: list[Fragment] = field(default_factory=list)
    footnote_numbers: dict[str, int] = field(default_factory=dict)
    unwritten_footnotes: deque[str] = field(default_factory=deque)
    footnote_writers: dict[str, Callable[[], Fragment]] = field(default_factory=dict)
    text_html: Callable[[str], str] = escape
    survey: Any = None
    """What the writer's `prepare` found out."""

    def footnote_number(self, name: str) -> int:
        """A footnote is written only once it is used, so that one that nothing uses stays out of every output."""
        if name not in self.footnote_numbers:
            self.footnote_numbers[name] = len(self.footnotes)
            self.footnotes.append(Fragment((), ()))
            self.unwritten_footnotes.append(name)
        return self.footnote_numbers[name]


class Output:
    """Of the body, or of one footnote."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.source = findings.source
        self.html: list[Part] = []
        self.markdown = Edits(findings.source, findings.comments)
