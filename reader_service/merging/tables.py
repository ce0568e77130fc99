"""A table's rows, apart from the padding that editors add to line them up."""

import re

CELL_EDGE = re.compile(r"(?<!\\)\|")

_ROW = re.compile(r"[ \t>]*\|")
_RULE = re.compile(r"[\s>|:]*-[\s|:-]*")
_DASHES = re.compile("-+")


def is_row(line: str) -> bool:
    return "|" in line and (_ROW.match(line) is not None or " | " in line or is_rule(line))


def is_rule(text: str) -> bool:
    """The line under a table's header, or a part of it."""
    return _RULE.fullmatch(text) is not None


def unpadded(rows: str) -> str:
    """Also of a part of a row."""
    lines = (_DASHES.sub("-", line) if is_rule(line) else line for line in rows.split("\n"))
    return "\n".join("|".join(cell.strip(" \t") for cell in line.split("|")) for line in lines)


def cells_of(row: str) -> list[str]:
    inner = row.lstrip(" \t>").rstrip().removeprefix("|")
    cells = [cell.strip() for cell in CELL_EDGE.split(inner)]
    return cells if cells[-1] else cells[:-1]
