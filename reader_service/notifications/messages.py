"""Writes a message, as plain text. Apprise escapes it for a service that wants Markdown or HTML."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reader_service.notifications.news import Item
from reader_service.outbox.events import Kind
from site_builder.diagnostics import warning
from site_builder.outputs.wording import base_language
from site_builder.source.config import Config

Words = Mapping[str, Mapping[str, str]]
"""By key, then by language."""

NO_LINKS = warning("no_service_url", "Messages have no links, since `[service] url` is not set. Set it.")

_MOST_IN_MAIL, _MOST_IN_CHANNEL = 50, 4
"""Teams cuts a message at 1,000 characters."""
_LONGEST_TITLE = 120
# Chat services find mentions even in plain text: <!channel>, <at>all</at>, @here.
_NO_MENTIONS = str.maketrans("<>@", "＜＞＠")


class Message(NamedTuple):
    subject: str
    body: str


@dataclass(frozen=True)
class Writer:
    config: Config
    words: Words
    language: str = ""
    """Empty for the site's."""
    is_shared: bool = False

    def message(self, kind: Kind, items: Sequence[Item]) -> Message:
        most = _MOST_IN_CHANNEL if self.is_shared else _MOST_IN_MAIL
        parts = [self._paragraph(item) for item in items[:most]]
        if len(items) > most:
            parts.append(self._say("more", count=f"{len(items) - most:,}"))
        if not self.is_shared:
            parts.append("\n".join(filter(None, (self._say("footer"), self._link("/workspace/notifications")))))
        return Message(self._subject(kind, items), "\n\n".join(parts))

    def test(self) -> Message:
        """Its link shows whether `service.url` is right."""
        body = "\n".join(filter(None, (self._say("test"), self._link("/workspace/notifications"))))
        return Message(self._headed(self._say("test_subject")), body)

    def _subject(self, kind: Kind, items: Sequence[Item]) -> str:
        if self.is_shared:  # Apprise does not escape a subject, so it holds nobody's text.
            return self.config.site.name
        if len(items) == 1 or kind == "sync":
            return self._headed(self._sentence(items[0]))
        return self._headed(self._say(f"many_{kind}", count=f"{len(items):,}"))

    def _headed(self, subject: str) -> str:
        # A mail program would decode =?…?= as an encoded word.
        return f"[{self.config.site.name}] {subject}".replace("=?", "=\u200b?")

    def _paragraph(self, item: Item) -> str:
        note = (f"> {_one_line(line)}" for line in item.note.strip().splitlines())
        differences = (link := self._link(item.differences_url)) and self._say("differences", link=link)
        return "\n".join(filter(None, (self._sentence(item), *note, self._link(item.url), differences)))

    def _sentence(self, item: Item) -> str:
        values = {"title": _short(item.title), "place": _short(item.place.removesuffix(".md")), "actor": item.actor}
        if not self.is_shared:
            return self._say(item.what, **values)
        key = f"shared_{item.what}" if f"message_shared_{item.what}" in self.words else item.what
        return self._say(key, **{name: value.translate(_NO_MENTIONS) for name, value in values.items()})

    def _link(self, url: str) -> str:
        service = self.config.service.url.rstrip("/")
        return service + url if service and url else ""

    def _say(self, key: str, **values: str) -> str:
        words = self.words[f"message_{key}"]
        return words.get(self.language or base_language(self.config.site.language), words["en"]).format(**values)


def _short(title: str) -> str:
    title = _one_line(title)
    return f"{title[: _LONGEST_TITLE - 1]}…" if len(title) > _LONGEST_TITLE else title


def _one_line(text: str) -> str:
    return " ".join("".join(" " if unicodedata.category(each) == "Cc" else each for each in text).split())
