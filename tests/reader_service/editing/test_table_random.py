"""Random edits of a table, each checked against a model by the server's parser."""

import random
import re
from itertools import pairwise

import pytest

from site_builder.markdown.model import Options
from site_builder.markdown.parser import tokens
from tests.reader_service.editing.surfaces import BACKSPACE

TABLES = [
    "| Name  | 数量 | N |\n|:------|---:|---|\n| **a** |  1 | [[Seeds\\|s]] |\n| b |\n|  | 2 | x %%p|q%% | more |",
    "a | b | c\n--- | --- | ---\n1 | `x\\|y` | 3\n四 | 五\n-x|y|z",
    "> |a|b|\n> |-|:-:|\n> |1||\n> |2|x\\\\|",
    "- item\n\n  | a | b\n  | - | -\n  | 1 | 2\n  | 3 | 4",
]
TYPED = ["w", "中", "a b", "p|q", "- x", "# h", "1. n"]
STEPS = 20

_CLICK = """([row, column]) => {
  const cell = document.querySelectorAll(".surface-row")[row].querySelectorAll(".surface-cell")[column];
  const { x, y, width, height } = cell.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


def published(text):
    """The cells of the note's one table, as they are written."""
    stream, rows = tokens(text, Options()), []
    assert [token.type for token in stream].count("table_open") == 1
    for before, token in pairwise(stream):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "plain_cells":
            rows[-1] += [cell for _, cell in token.meta["cells"]]
        elif before.type in ("th_open", "td_open"):
            rows[-1].append(token.content.strip())
    return rows


def swap(items, first):
    items[first], items[first + 1] = items[first + 1], items[first]


def reshape(rows, row, column, chance):
    """Changes the model, and gives the control that does the same."""
    width = len(rows[0])
    offered = {
        "row_above": lambda: rows.insert(row, [""] * width),
        "row_below": lambda: rows.insert(row + 1, [""] * width),
        "row_up": row > 0 and (lambda: swap(rows, row - 1)),
        "row_down": row + 1 < len(rows) and (lambda: swap(rows, row)),
        "row_delete": len(rows) > 1 and (lambda: rows.pop(row)),
        "column_before": column < width and (lambda: [cells.insert(column, "") for cells in rows]),
        "column_after": column < width and (lambda: [cells.insert(column + 1, "") for cells in rows]),
        "column_back": 0 < column < width and (lambda: [swap(cells, column - 1) for cells in rows]),
        "column_on": column + 1 < width and (lambda: [swap(cells, column) for cells in rows]),
        "column_delete": 1 < width > column and (lambda: [cells.pop(column) for cells in rows]),
        "align_right": column < width and (lambda: None),
    }
    name = chance.choice([name for name, change in offered.items() if change])
    offered[name]()
    rows[0] += [""] * (width - len(rows[0])) * name.startswith("row")
    for cells in rows:
        cells += [""] * (len(rows[0]) - len(cells))
    return f"table_{name}"


def pieces(line):
    """The cells with their padding, but for that at the row's ends, where a pipe may have had to be added."""
    return re.split(r"(?<!\\)\|", line.strip(" >").strip("|").strip())


@pytest.mark.parametrize("seed", range(len(TABLES)))
def test_random_edits_give_the_grid_of_a_model(surface, seed):
    chance, table = random.Random(seed), TABLES[seed % len(TABLES)]
    surface.open(f"Before  \n\n{table}\n\n^id\n\nAfter")
    rows = published(surface.text)
    for _ in range(STEPS):
        before = surface.text
        row = chance.randrange(len(rows))
        column = chance.randrange(len(rows[row]))
        surface.page.mouse.click(*surface.page.evaluate(_CLICK, [row, column]))
        if chance.random() < 0.5 or "[[" in rows[row][column] or "%%" in rows[row][column]:
            step = reshape(rows, row, column, chance)
            # No control is offered within a comment.
            surface.press("{Home}")
            surface.use(step)
            most_lines = len(rows) + 2 if "column" in step else 3
        else:
            step = chance.choice(["", *TYPED])
            surface.press("{End}", "{Shift+Home}", BACKSPACE, step)
            rows[row][column], most_lines = step.replace("|", "\\|"), 1
        after = surface.text
        assert published(after) == rows, (before, row, column, step, after)
        assert after.startswith("Before  \n\n") and after.endswith("\n\n^id\n\nAfter")
        old, new = before.split("\n"), after.split("\n")
        assert len([line for line in new if line not in old]) <= most_lines
        if not step.startswith("table_") and old != new:
            [(was, now)] = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
            lost = [piece for piece in pieces(was) if piece.strip() and piece not in now]
            assert len(lost) <= 1, (was, now)
