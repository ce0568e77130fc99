"""Marks the abbreviations in a text."""

import re
from collections.abc import Mapping

from site_builder.markdown.budget import CHARACTERS_PER_ELEMENT, Budget
from site_builder.markdown.render.templates import escape

_WORD = re.compile(r"\w+|\S")
_WITHIN_WORD = re.compile(r"(?<=\w)\w")


class Abbreviations:
    """Looks terms up by their first word, so that a long glossary costs no more than a short one."""

    def __init__(self, titles: Mapping[str, str], budget: Budget) -> None:
        self._titles, self._budget = {term: title for term, title in titles.items() if title.strip("\"'")}, budget
        lengths: dict[str, set[int]] = {}
        for term in self._titles:
            if word := _WORD.match(term):
                lengths.setdefault(word[0], set()).add(len(term))
        self._lengths = {word: sorted(each, reverse=True) for word, each in lengths.items()}

    def html(self, text: str) -> str:
        parts: list[str] = []
        position = 0
        for word in _WORD.finditer(text):
            start = word.start()
            for length in self._lengths.get(word[0], ()) if start >= position else ():
                term = text[start : start + length]
                if term in self._titles and not _WITHIN_WORD.match(text, start + len(term)):
                    self._budget.spend(1 + len(self._titles[term]) // CHARACTERS_PER_ELEMENT)
                    parts += (escape(text[position:start]), f'<abbr title="{escape(self._titles[term])}">')
                    parts.append(f"{escape(term)}</abbr>")
                    position = start + len(term)
                    break
        return "".join(parts) + escape(text[position:])
