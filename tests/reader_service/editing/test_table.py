import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import ALL, BACKSPACE, DELETE, ENTER, TAB, UNDO

LEFT, RIGHT, UP, DOWN = "{ArrowLeft}", "{ArrowRight}", "{ArrowUp}", "{ArrowDown}"
HEAD = "| a | b |\n| --- | --- |\n"
BARE = "a | b\n--- | ---\n"
TIGHT = "|a|b|\n|-|-|\n"
WIDE = "| a | b | c |\n|---|---|---|\n"

_GRID = """() => [...document.querySelectorAll(".surface-row")].map((row) =>
  [...row.querySelectorAll(".surface-cell")].map((cell) => cell.innerText))"""


def grid(surface):
    return surface.page.evaluate(_GRID)


def cell(surface, row, column):
    return surface.page.locator(".surface-row").nth(row).locator(".surface-cell").nth(column)


def check(surface, cases):
    """Reports all the cases that fail, which share a test to save its setting up."""
    wrong = []
    for before, keys, after in cases:
        surface.open(before)
        surface.press(*keys)
        if surface.marked != after:
            wrong.append(f"{before!r} with {keys} gave {surface.marked!r}, not {after!r}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"{HEAD}| **1** | `x\\|y`<br>中文 |\n", [["a", "b"], ["1", "x|y\n中文"]]),
        (f"{BARE}1\n1 | 2 | 3\n^name\n", [["a", "b"], ["1", ""], ["1", "2", "3"]]),
        (f"{TIGHT}|||\n|[[Seeds|s]]||", [["a", "b"], ["", ""], ["s", ""]]),
        ("> [!tip] T\n> |a|b|\n> |-|-|\n> |1|2|\n", [["a", "b"], ["1", "2"]]),
        ("- item\n\n  |a|b|\n  |-|-|\n  |1|2|\n", [["a", "b"], ["1", "2"]]),
    ],
)
def test_a_table_is_a_grid_and_walking_it_changes_nothing(surface, text, shown):
    surface.open(text)
    assert grid(surface) == shown
    cell(surface, 0, 0).click()
    surface.press(*[RIGHT] * 14, *[LEFT] * 3, UP, DOWN, DOWN)
    assert (surface.text, grid(surface)) == (text, shown)


def test_keys_move_between_cells_and_out(surface):
    check(
        surface,
        [
            (f"{HEAD}| 1‸ | 22 |", [TAB], f"{HEAD}| 1 | «22» |"),
            (f"{HEAD}| 1‸ | 2 |", ["{Shift+Tab}"], "| a | «b» |\n| --- | --- |\n| 1 | 2 |"),
            (f"{HEAD}| 1 | 2‸ |\n^id", [TAB, "x"], f"{HEAD}| 1 | 2 |\n| x‸ |  |\n^id"),
            (f"{TIGHT}|1|2‸|", [TAB, "x", TAB, "y"], f"{TIGHT}|1|2|\n|x|y‸|"),
            (f"{HEAD}| 1 | ‸2 |\n| 3 | 4 |", [ENTER], f"{HEAD}| 1 | 2 |\n| 3 | 4‸ |"),
            (f"{HEAD}| 1 | 2‸ |", [ENTER], f"{HEAD}| 1 | 2 |\n|  | ‸ |"),
            (f"{HEAD}| 1 | 2‸ |\n\nz", [ENTER, ENTER, "x"], f"{HEAD}| 1 | 2 |\n\nx‸\n\nz"),
            ("> |a|\n> |-|\n> |1‸|", [ENTER, ENTER, "x"], "> |a|\n> |-|\n> |1|\n>\n> x‸"),
            (f"{HEAD}| 1‸    | 2 |", [RIGHT], f"{HEAD}| 1    | ‸2 |"),
            (f"{HEAD}| **1‸** | 2 |", [RIGHT], f"{HEAD}| **1** | ‸2 |"),
            (f"{HEAD}| 1 | **‸2** |", [LEFT], f"{HEAD}| 1‸ | **2** |"),
            (f"{HEAD}| ‸1 | 2 |", [LEFT], "| a | b‸ |\n| --- | --- |\n| 1 | 2 |"),
            (f"{HEAD}| 1 | ‸2 |", [UP], "| a | ‸b |\n| --- | --- |\n| 1 | 2 |"),
            (f"{HEAD}| 1‸<br>2 | 3 |\n\nz", [DOWN], f"{HEAD}| 1<br>2‸ | 3 |\n\nz"),
            (f"{HEAD}| 1‸ | 2 |\n\nz", [DOWN], f"{HEAD}| 1 | 2 |\n\n‸z"),
            ("z\n\n|a‸|\n|-|", [UP], "z‸\n\n|a|\n|-|"),
            ("z\n‸\n|a|\n|-|", [RIGHT], "z\n\n|‸a|\n|-|"),
            ("|a‸|\n|-|", [UP, "z"], "z‸\n\n|a|\n|-|"),
            ("---\nk: v\n---\n|a‸|\n|-|", [UP, "z"], "---\nk: v\n---\nz‸\n\n|a|\n|-|"),
            ("|a‸|\n|-|", [DOWN, "z"], "|a|\n|-|\n\nz‸"),
            ("|a|\n|-|\n‸", [UP, "z"], "|z‸a|\n|-|\n"),
            ("|a|\n|-|\n‸\nz", [LEFT], "|a‸|\n|-|\n\nz"),
            (f"{HEAD}| 1‸1 | 2 |", ["{End}", "{Shift+Home}"], f"{HEAD}| «11» | 2 |"),
            (f"{HEAD}| 1‸ | 2 |", ["{Shift+ArrowRight}"] * 2, f"{HEAD}| 1« | 2» |"),
        ],
    )


def test_typing_changes_one_cell_and_breaks_no_row(surface):
    check(
        surface,
        [
            (f"{HEAD}|1‸     | 2 |\n", [" x  y"], f"{HEAD}|1 x  y‸     | 2 |\n"),
            (f"{TIGHT}|1‸|2|", [" x", BACKSPACE, "y"], f"{TIGHT}|1 y‸|2|"),
            (f"{HEAD}| ‸| 2 |", ["x"], f"{HEAD}| x‸ | 2 |"),
            (f"{HEAD}| 1‸ | 2 |", ["|x"], f"{HEAD}| 1\\|x‸ | 2 |"),
            (f"{HEAD}| `1‸2` | 2 |", ["|"], f"{HEAD}| `1\\|‸2` | 2 |"),
            (f"{TIGHT}|1‸|2|", ["\\"], f"{TIGHT}|1\\‸ |2|"),
            (f"{HEAD}| 1‸ | 2 |", ["{Shift+Enter}", "x"], f"{HEAD}| 1<br>x‸ | 2 |"),
            (f"{HEAD}| 1‸ | 2]] |", ["[["], f"{HEAD}| 1[\\[‸ | 2]] |"),
            (f"{HEAD}| ‸ | 2 |", ["# x"], f"{HEAD}| # x‸ | 2 |"),
            (f"{BARE}‸1 | 2", ["- "], f"{BARE}| - ‸1 | 2"),
            (f"{BARE}1 | 2‸\n", [" x"], f"{BARE}1 | 2 x‸\n"),
            (f"{HEAD}| 1 | 2 |\n‸", ["x"], f"{HEAD}| 1 | 2 |\n\nx‸"),
            (f"{TIGHT}%% c‸ %%\n|1|2|", ["|x"], f"{TIGHT}%% c|x‸ %%\n|1|2|"),
            (f"{WIDE}| 1‸ |", [TAB, TAB, "x"], f"{WIDE}| 1 |  | x‸ |"),
            (f"{WIDE}| 1‸ |", [TAB, TAB, "x", UNDO, "y"], f"{WIDE}| 1y‸ |"),
        ],
    )


def test_deleting_takes_no_pipe(surface):
    check(
        surface,
        [
            (f"{HEAD}| 1 | 2‸ |", [BACKSPACE] * 3, f"{HEAD}| 1 | ‸ |"),
            (f"{TIGHT}|‸1|2|", [DELETE] * 3 + ["x"], f"{TIGHT}|x‸|2|"),
            (f"{HEAD}| 1 | ‸2 |", ["{Control+Backspace}"], f"{HEAD}| 1 | ‸2 |"),
            (f"{HEAD}| 1 | **‸2** |", [BACKSPACE, "x"], f"{HEAD}| 1 | **x‸2** |"),
            (f"{HEAD}| 1\\|‸ | 2 |", [BACKSPACE], f"{HEAD}| 1‸ | 2 |"),
            (f"{BARE}1‸ | 2", [BACKSPACE, "x"], f"{BARE}| x‸ | 2"),
            ("a | b | c‸\n-|-|-", [BACKSPACE], "a | b | ‸ |\n-|-|-"),
            ("| a«a | b |\n|-|-|\n| 1 | 2»2 |", [DELETE], "| a‸ |  |\n|-|-|\n|  | 2 |"),
            (f"{HEAD}| **1«1** | *2»2* |", ["x"], f"{HEAD}| **1x‸** | *2* |"),
            (f"y«y\n\n{HEAD}| 1»1 | 2 |", [BACKSPACE], "y‸\n\n|  |  |\n| --- | --- |\n| 1 | 2 |"),
            (f"{HEAD}| 1 | 2«2 |\n\nz»z", [BACKSPACE], f"{HEAD}| 1 | 2‸ |\n\nz"),
            (f"y«y\n\n{HEAD}\nz»z", [BACKSPACE], "y‸z"),
            (f"{HEAD}| 1‸ | 2 |", [ALL, DELETE], "‸"),
            (f"{HEAD}| 1 | 2 |\n\n‸z", [BACKSPACE], f"{HEAD}| 1 | 2‸ |\n\nz"),
            (f"z‸\n\n{HEAD}", [DELETE], "z\n\n| ‸a | b |\n| --- | --- |\n"),
        ],
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{HEAD}| ‸ | 2 |\n", f"{HEAD}| 你好世界‸ | 2 |\n"),
        (f"{TIGHT}|1|‸|\n", f"{TIGHT}|1|你好世界‸|\n"),
        (f"{TIGHT}|1|‸2|\n", f"{TIGHT}|1|你好世界‸2|\n"),
        (f"{HEAD}| 1«1 | 2»2 |\n", f"{HEAD}| 1你好世界‸ | 2 |\n"),
        (f"{HEAD}| 1 | 2 |\n‸", f"{HEAD}| 1 | 2 |\n\n你好世界‸"),
    ],
)
def test_an_input_method_writes_in_a_cell(surface, before, after):
    surface.open(before)
    surface.compose("n", "ni hao", "你好")
    surface.compose("s", "shi jie", "世界")
    assert surface.marked == after


def test_an_input_methods_first_key_makes_a_missing_cell(surface):
    surface.open(f"{BARE}1‸\n")
    surface.press(TAB)
    surface.content.dispatch_event("keydown", {"key": "Process", "keyCode": 229})
    surface.compose("n", "ni", "你")
    assert surface.marked == f"{BARE}1 | 你‸ |\n"


def test_a_click_beside_the_text_stays_in_its_cell(surface):
    surface.open("|a long heading|b|\n|-|-|\n|1|2|\n")
    cell(surface, 1, 0).click()
    assert surface.marked.endswith("|1‸|2|\n")


def test_a_triple_click_selects_one_cell(surface):
    surface.open(f"{HEAD}| one two | 2 |\n")
    cell(surface, 1, 0).click(click_count=3)
    assert surface.marked == f"{HEAD}| «one two» | 2 |\n"


def test_any_cell_is_entered_by_a_click(surface):
    text = f"{WIDE}|1||a long text|\n|**2**|\n"
    surface.open(text)
    cell(surface, 2, 2).click()
    assert surface.text == text
    surface.compose("n", "ni", "你")
    for row, column in [(1, 1), (1, 0), (2, 0), (0, 2)]:
        box = cell(surface, row, column).bounding_box()
        surface.page.mouse.click(box["x"] + box["width"] - 4, box["y"] + box["height"] - 4)
        surface.press("x")
    assert surface.text == "| a | b | cx |\n|---|---|---|\n|1x|x|a long text|\n|**2x**|  | 你 |\n"


@pytest.mark.parametrize(
    ("before", "control", "after"),
    [
        ("z‸\n", "table", "z\n\n| ‸ |  |  |\n| --- | --- | --- |\n|  |  |  |\n"),
        (f"{TIGHT}|1‸|2|", "table_row_above", f"{TIGHT}|‸||\n|1|2|"),
        ("> |a‸|\n> |-|\n", "table_row_above", "> |‸|\n> |-|\n> |a|\n"),
        (f"{BARE}1‸ | 2", "table_row_below", f"{BARE}1 | 2\n| ‸ |  |"),
        (f"{HEAD}| 1‸ |", "table_row_up", "| 1‸ |  |\n| --- | --- |\n| a | b |"),
        ("|a‸|\n|-|\n|1|2|", "table_row_delete", "|1‸|2|\n|-|-|"),
        (f"{BARE}1‸ | 2\n3", "table_column_after", "a |  | b\n--- | --- | ---\n1 | ‸ | 2\n3 |  |"),
        ("| a‸  | b |\n|:---|--:|\n| 11 | 2 |", "table_column_on", "| b | a‸  |\n|--:|:---|\n| 2 | 11 |"),
        (f"{BARE}1‸ | 2 | 3", "table_column_delete", "| b |\n| --- |\n2‸ | 3"),
        (f"{HEAD}| 1 | 2‸ |", "table_align_center", "| a | b |\n| --- | :-: |\n| 1 | 2‸ |"),
        (f"y\n\n{HEAD}| 1‸ | 2 |\n^id\n\nz", "table_delete", "y\n\n‸\n\nz"),
        ("|a‸|\n|-|\n^id\n", "table_write_below", "|a|\n|-|\n^id\n\n‸\n"),
        (f"{BARE}1 | 2‸", "footnote", f"{BARE}1 | 2[^1]\n\n[^1]: ‸\n"),
        (f"{TIGHT}|%%p%% x‸|%%q%% y|", "table_column_on", "|b|a|\n|-|-|\n|%%q%% y|%%p%% x‸|"),
        ("|a‸|\n|-|", "quote", "> |a‸|\n> |-|"),
        (f"{HEAD}| «1 | 2» |", "bold", f"{HEAD}| **«1** | **2»** |"),
    ],
)
def test_a_control_follows_the_tables_style_and_is_one_undo_step(surface, before, control, after):
    surface.open(before)
    text = surface.text
    surface.use(control)
    assert surface.marked == after
    surface.press(UNDO)
    assert surface.text == text


@pytest.mark.parametrize("control", ["heading_1", "bullets", "checklist"])
def test_a_control_for_lines_leaves_a_row_alone(surface, control):
    surface.open(f"{BARE}1‸ | 2")
    surface.use(control)
    assert surface.marked == f"{BARE}1‸ | 2"


def test_the_bar_is_reached_by_keyboard(surface):
    surface.open(f"{HEAD}| 1‸ | 2 |")
    surface.press("{Alt+Enter}", RIGHT, ENTER)
    expect(surface.page.get_by_role("menuitem", name="Add a column before")).to_be_focused()
    surface.press(DOWN, ENTER, "x")
    assert grid(surface) == [["a", "", "b"], ["1", "x", "2"]]


@pytest.mark.parametrize(
    ("contents", "after"),
    [
        ({"text/plain": "x|y\nz\n"}, f"{HEAD}| 1 | 2x\\|y<br>z |\n"),
        (
            {"text/plain": '2*3*4\t"p|\nq"\r\n\t"r"\r\n', "text/html": "<table></table>"},
            '| a | b |  |\n| --- | --- | --- |\n| 1 | 2\\*3\\*4 | p\\|<br>q |\n|  |  | "r" |\n',
        ),
        ({"text/plain": "|**p**|q\\||\n|-|-|"}, "| a | b |  |\n| --- | --- | --- |\n| 1 | **p** | q\\| |\n"),
        ({"text/plain": "x\r\ny\r\n", "text/html": "<table></table>"}, f"{HEAD}| 1 | x |\n|  | y |\n"),
    ],
)
def test_a_paste_fills_cells(surface, contents, after):
    surface.open(f"{HEAD}| 1 | 2‸ |\n")
    surface.paste(contents)
    assert surface.text == after


def test_too_many_pasted_cells_are_refused(surface):
    surface.open(f"{HEAD}| 1 | 2‸ |\n")
    surface.paste({"text/plain": "x\ty\n" * 10_001})
    assert surface.text == f"{HEAD}| 1 | 2 |\n"
    assert surface.notices == ["Nothing was pasted. Paste at most 20000 cells at a time."]


def test_copied_cells_are_pasted_as_cells(surface):
    surface.open(f"{HEAD}| «1 | **2**» |\n|  |  |\n")
    surface.press("{Control+c}", ENTER, "{Shift+Tab}", "{Control+v}")
    assert surface.text == f"{HEAD}| 1 | **2** |\n| 1 | **2** |\n"


@pytest.mark.parametrize(
    "rows", [["| a | b |", "| --- | :-: |", "| 1 | 2 |", "| 3 | 4 |"], ["a | b", "--- | ---", "1 | 2"]]
)
def test_a_table_can_be_typed_as_markdown(surface, rows):
    surface.open("‸")
    surface.press(*[key for row in rows for key in (row, ENTER)], ENTER, "z")
    assert surface.text == "\n".join(rows) + "\n\nz"
    assert grid(surface)[:2] == [["a", "b"], ["1", "2"]]


def test_nothing_changes_a_read_only_table(surface):
    surface.open(f"{HEAD}| 1 | 2‸ |")
    surface.page.evaluate("surface.setReadOnly(true)")
    surface.paste({"text/plain": "x\ty"})
    surface.press(ENTER, "{Shift+Enter}", "{Alt+ArrowUp}", "{Control+Enter}", TAB)
    assert surface.text == f"{HEAD}| 1 | 2 |"
    expect(surface.page.locator(".surface-table-bar")).to_have_count(0)


def test_a_wide_table_scrolls_in_its_box(surface):
    surface.open("|‸" + "a long heading|" * 30 + "\n|" + "-|" * 30)
    surface.press("{End}", *[TAB] * 29)
    expect(cell(surface, 0, 29)).to_be_in_viewport()
    assert surface.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert surface.page.evaluate("document.querySelector('.cm-scroller').scrollLeft") == 0


def test_a_long_table_draws_only_the_rows_in_sight(surface):
    rows = [f"| {number} | x |\n" for number in range(500)]
    surface.open(HEAD + "".join(rows).replace("400", "400‸"))
    surface.press("!", ENTER, "?")
    assert surface.text == HEAD + "".join(rows).replace("400", "400!").replace("401", "401?")
    assert len(grid(surface)) < 250
