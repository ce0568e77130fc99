"""Counts what a parse makes, so that a note which would fill the memory is refused before it does.

One element is about 600 bytes at the peak of a build, which is what a plain table cell takes.
"""

BLOCK_TOKEN = 1
INLINE_TOKEN = 2
"""With the text before it."""
PLACED_TOKEN = 1
"""More for a link, a tag or the like, which knows its place and becomes a slot."""
HEADING = 6
"""More for its section, and its entries in the outline and in the search indexes."""
FOOTNOTE_MARK = 4
"""More for the links to its footnote and back."""
LINES_PER_ELEMENT = 3
BRACKETS_PER_ELEMENT = 2
CHARACTERS_PER_ELEMENT = 50
"""Of text that is written more than once."""


class TooLarge(Exception):
    pass


class Budget:
    def __init__(self, elements: int) -> None:
        self._left = elements

    def spend(self, elements: int) -> None:
        self._left -= elements
        if self._left < 0:
            raise TooLarge

    def require(self, elements: int) -> None:
        """For what is made all at once, and counted afterwards."""
        if elements > self._left:
            raise TooLarge
