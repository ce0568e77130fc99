"""Seeded jumbles of syntax."""

import random
import re

_PREFIXES = [
    *[""] * 12,
    "> ",
    "> ",
    ">",
    "> > ",
    "- ",
    "- ",
    "* ",
    "1. ",
    "2) ",
    "  ",
    "  ",
    "    ",
    "\t",
    ">\t",
    "-\t",
    "[^a]: ",
]
_LINES = [
    *[""] * 12,
    *["%%", "<!--", "-->", "$$", "```", "~~~", "---"] * 2,
    *["```js", "````", "```ad-note", "===", "-", "***", "^id", "[!tip]- a", "[!x]", "[ ] a", "[/]", "# a", "## a ##"],
    *["a | b", "| a | b |", "|-|-|", "--|:-:", "|-|", "a | b\n-|-", "|a|\n|-|", "[a]: b", "[b]:", '"t"', "[^a]: b"],
    *["<div>", "</div>", "<pre>", "</pre>", "<b>", "<script>", "</script>", "a: b"],
]
_WORDS = [
    *["a", "b", "word", " ", " ", " ", "  ", "中", "，", "：", "😀", "5", "."] * 2,
    *["*", "**", "_", "`", "%%", "$", "[", "]", "|"] * 2,
    *["***", "__", "~~", "~", "==", "=", "``", "<!--", "-->", "$$", "\\", "(", ")", '"', "!", "^", "<", ">", "#", "::"],
    *["[[", "]]", "![[a]]", "[[a|b]]", "[a]", "[b]", "[]", "](b)", '](<b> "t")', "[^a]", "^[", " ^id", " #tag", "%"],
    *["%% c %%", "<!-- c -->", "$x$", "&amp;", "&no;", "https://a.b/c", "www.a.b", "a@b.cd", "<a:b>", "<ab:c>"],
    *["<b>", "</b>", "<T>", '<a href="b">', "</a>", "<br>"],
]
_MKDOCS_LINES = [
    *["!!! note", '??? tip "a"', '=== "a"', "/// note", "///", "::: a", ": a", ":   a", "*[A]: b", '--8<-- "a"'],
    *["##a", "#a", "\\[", "\\]", "{ .a }"],
]
_MKDOCS_WORDS = ["~2~", "^2^", "^^", " ++ctrl+c++ ", " :smile: ", "\\(", "\\)", "{ .a }", "](a b)"]
# The editor shows an item that is yet to be written as one, which the server does only once it has a word.
_BEGUN_ITEM = re.compile(r"(?:[-*+]|1[.)])[ \t]+$", re.MULTILINE)


class Soup:
    def __init__(self, seed, mkdocs=False):
        self.random = random.Random(seed)
        self._lines, self._words = _LINES, _WORDS
        if mkdocs:
            # The editor takes an element of MkDocs' HTML as a whole, and the server tag by tag.
            self._lines = [line for line in _LINES if "div" not in line] + _MKDOCS_LINES
            self._words = _WORDS + _MKDOCS_WORDS

    def _line(self):
        choose, number = self.random.choices, self.random.randint
        content = choose(self._lines) if number(0, 1) else choose(self._words, k=number(1, 10))
        return "".join(choose(_PREFIXES, k=number(0, 2)) + content)

    def note(self, most_lines=10):
        lines = [self._line() for _ in range(self.random.randint(1, most_lines))]
        return _BEGUN_ITEM.sub(lambda item: item[0].rstrip(), "\n".join(lines))

    def edit(self):
        """Where, as a fraction of the text, how much is removed, and what is put in."""
        choose = self.random.choice
        inserted = choose(["", "\n", choose(self._words), f"\n{self._line()}\n"])
        return choose([0, 1, *[self.random.random()] * 18]), choose([0, 0, 1, 2, 12]), inserted
