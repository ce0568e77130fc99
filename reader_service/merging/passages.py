"""Text that knows which of its characters readers never see."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from site_builder.markdown.model import Options
from site_builder.markdown.parser import comments
from site_builder.source.frontmatter import split_frontmatter

SHOWN, COMMENT, PROPERTIES = " ", "c", "p"

_HIDDEN = re.compile(f"[^{SHOWN}]+")
_MAY_HIDE = re.compile("[%<]")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    roles: str
    """One for each character."""

    def __getitem__(self, part: slice) -> "Passage":
        return Passage(self.text[part], self.roles[part])


def plain(text: str) -> Passage:
    return Passage(text, SHOWN * len(text))


def joined(passages: Iterable[Passage]) -> Passage:
    parts = list(passages)
    return Passage("".join(part.text for part in parts), "".join(part.roles for part in parts))


def read(text: str, options: Options) -> Passage:
    """By the parser that publishes it. Raises Refused if that cannot read it."""
    body = split_frontmatter(text).body
    roles = bytearray(SHOWN.encode() * len(body))
    if options.mkdocs or _MAY_HIDE.search(body):
        for start, end in comments(body, options):
            roles[start:end] = COMMENT.encode() * (end - start)
    return Passage(text, PROPERTIES * (len(text) - len(body)) + roles[: len(body)].decode())


def untouched(base: Passage, ours: Passage, theirs: Passage) -> Passage:
    """The same text in all three, in the role that either side has given it."""
    if base.roles in (ours.roles, theirs.roles):
        return theirs if ours.roles == base.roles else ours
    roles = zip(base.roles, ours.roles, theirs.roles, strict=True)
    return Passage(
        base.text,
        "".join(their if our == old else our if their == old else max(our, their) for old, our, their in roles),
    )


def exposes(meant: Passage, actual_roles: str) -> bool:
    """Whether something that was written out of sight would be seen."""
    return any(
        role == SHOWN and not character.isspace()
        for run in _HIDDEN.finditer(meant.roles)
        for character, role in zip(meant.text[slice(*run.span())], actual_roles[slice(*run.span())], strict=True)
    )
