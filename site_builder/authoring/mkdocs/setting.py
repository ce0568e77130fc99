"""A value of mkdocs.yml. It remembers which of its keys were read, so that the others can be listed as left behind."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from site_builder.diagnostics import Refused, error

_NO_EQUIVALENT = "Pressmark has no such setting."


class Omission(NamedTuple):
    """Something that the import leaves behind."""

    path: str
    line: int
    key: str
    reason: str


@dataclass(frozen=True)
class Setting:
    value: "str | list[Setting] | dict[str, Setting] | None"
    """A scalar is text as typed. None is a value that is empty or not set."""
    key: str
    """With the keys above it, as `theme.palette.primary`."""
    path: str
    line: int
    omissions: set[Omission]
    """One set for the whole project."""
    tag: str = ""
    """A YAML tag that only MkDocs could evaluate, such as `!!python/name:…`. The value is then its argument."""
    read: set[str] = field(default_factory=set)

    def __getitem__(self, name: str) -> "Setting":
        self.read.add(name)
        return self.mapping().get(name) or self.child(name)

    def child(self, name: str) -> "Setting":
        """A key below this one that is not set."""
        return Setting(None, f"{self.key}.{name}" if self.key else name, self.path, self.line, self.omissions)

    def argument(self) -> "Setting":
        return replace(self, tag="")

    def mapping(self) -> dict[str, "Setting"]:
        value = self._plain()
        if value and not isinstance(value, dict):
            self._mistyped("must hold `name: value` lines")
        return value if isinstance(value, dict) else {}

    def entries(self) -> list["Setting"]:
        """Of a list. A single value is a list of one."""
        value = self._plain()
        return value if isinstance(value, list) else [self] if value else []

    def text(self) -> str:
        value = self._plain()
        if isinstance(value, list | dict):
            self._mistyped("must be one piece of text")
        return value.strip() if isinstance(value, str) else ""

    def is_true(self) -> bool:
        return self.text().lower() in ("true", "yes", "on", "1")

    def is_false(self) -> bool:
        return self.text().lower() in ("false", "no", "off", "0")

    def named(self) -> dict[str, "Setting"]:
        """The options of each plugin or extension. They are written as a mapping, or a list of names and mappings."""
        found: dict[str, Setting] = {}
        for entry in self.entries():
            if isinstance(entry.value, dict):
                found |= entry.mapping()
            elif name := entry.text():
                found.setdefault(name, entry.child(name))
        return found

    def leave(self, reason: str, subject: str = "") -> None:
        """`subject` tells the entries of a list apart."""
        key = f'{self.key} "{subject}"' if subject else self.key
        self.omissions.add(Omission(self.path, self.line, key, reason))

    def leave_unread(self, reasons: Mapping[str, str], otherwise: str = _NO_EQUIVALENT) -> None:
        for name, setting in self.mapping().items():
            if name not in self.read:
                setting.leave(reasons.get(name, otherwise))

    def refusal(self, complaint: str) -> Refused:
        subject = f'"{self.key}"' if self.key else "This file"
        return Refused(error("mkdocs_invalid", f"{subject} {complaint}.", self.path, self.line))

    def _mistyped(self, complaint: str) -> None:
        # MkDocs checks nothing below these two keys, so a project that builds may have any shape there.
        if not self.key.startswith(("theme.", "extra.")):
            raise self.refusal(complaint)
        self.leave(f"It {complaint}.")

    def _plain(self) -> "str | list[Setting] | dict[str, Setting] | None":
        if self.tag not in ("", "!ENV"):
            self.leave(f"It is set by {self.tag}, which is not evaluated.")
        return None if self.tag else self.value
