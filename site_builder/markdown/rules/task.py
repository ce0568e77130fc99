"""`- [ ] task`, with any character between the brackets."""

import re

from markdown_it.token import Token

_BOX = re.compile(r"\[([^\n])\](?:[ \t\n]+|$)")


def task(tokens: list[Token], index: int) -> int:
    """Marks the list item that the inline token at `index` starts, if it is a task. Gives where its text starts."""
    if index < 2 or tokens[index - 2].type != "list_item_open" or tokens[index - 1].type != "paragraph_open":
        return 0
    box = _BOX.match(tokens[index].content)
    if not box:
        return 0
    tokens[index - 2].meta["task"] = tokens[index].meta["task"] = box[1]
    return box.end()
