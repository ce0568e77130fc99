import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import ALL, BACKSPACE, DELETE, ENTER, TAB, UNDO

LEFT, RIGHT, DOWN, ESCAPE = "{ArrowLeft}", "{ArrowRight}", "{ArrowDown}", "{Escape}"
FOOTNOTE = "{Control+Alt+f}"


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("‸\n\nrest\n", ["```", ENTER, "x"], "```\nx‸\n```\n\nrest\n"),
        ("- ‸\n", ["```py", ENTER, "x", ENTER, "y"], "- ```py\n  x\n  y‸\n  ```\n"),
        ("> ```\n>   a‸\n> ```\n", [ENTER, TAB, "b"], "> ```\n>   a\n>       b‸\n> ```\n"),
        ("```\n«a\nb»\n```\n", [TAB, TAB, "{Shift+Tab}", RIGHT], "```\n    a\n    b‸\n```\n"),
        ("```\n‸\n```\n", ["```", ENTER, "*a*"], "````\n```\n*a*‸\n````\n"),
        ("```js‸\n```\n", ["x"], "```js\nx‸\n```\n"),
        ("- a\n\n  ```\n  x\n‸\n  ```\n", ["y"], "- a\n\n  ```\n  x\n  y‸\n  ```\n"),
        ("    a‸b\n", [ENTER, "c"], "    a\n    c‸b\n"),
        ("    a‸\n", [ENTER, "b"], "```\na\nb‸\n```\n"),
        ("```\nx‸\n```\n\nb\n", [ESCAPE, "a"], "```\nx\n```\n\na‸\n\nb\n"),
        ("```\nx‸\n```\n\nb\n", [ESCAPE, BACKSPACE, ESCAPE], "```\nx\n```\n\n‸\n\nb\n"),
        ("$$\nx‸\n$$\n\n\n\nb\n", [ESCAPE], "$$\nx\n$$\n\n‸\n\nb\n"),
        ("a[^1]\n\n%%\nx‸\n%%\n\n[^1]: n", [ESCAPE, "b"], "a[^1]\n\n%%\nx\n%%\n\nb‸\n\n[^1]: n"),
        ("```\nx‸", ["{Control+Enter}", "a"], "```\nx\n```\n\na‸"),
        ("```\nx\n```\n\n‸b\n", [BACKSPACE], "```\nx‸\n```\n\nb\n"),
        ("a\n\n```\nx\ny‸\n```\n", [ALL, DELETE, BACKSPACE], "a\n\n‸\n"),
        ("‸", ["$$x$$"], "$$\nx\n$$\n\n‸"),
        ("$$x‸$$\n", [ENTER, ENTER, "y"], "$$\nx\n\ny‸\n$$\n"),
        ("a‸\n\n$$\nx\n$$\n\nb\n", [DOWN, "y", DOWN, "c"], "a\n\n$$\nyx\n$$\n\nc‸b\n"),
        ("a ‸$x$ b", [RIGHT, "y ", ENTER, "!"], "a $y x$!‸ b"),
        ("a $x$‸ b", [BACKSPACE], "a ‸ b"),
        ("a `= this.x`‸ b", [LEFT, "y", ESCAPE], "a `= this.xy`‸ b"),
        ("a‸ b[^1]\n\n[^1]: one\n", [FOOTNOTE, "two", ENTER, "!"], "a[^2]!‸ b[^1]\n\n[^1]: one\n\n[^2]: two\n"),
        ("- a‸", [FOOTNOTE, BACKSPACE], "- a‸\n"),
        ("a[^n]‸\n\n[^n]: one\n", ["{Control+Enter}", "!"], "a[^n]\n\n[^n]: one!‸\n"),
        ("a[^n]\n\n[^n]: ‸one\n", [BACKSPACE], "a[^n]\n\n[^n]: ‸one\n"),
        ("a[^n] b«c\n\n[^n]: one»\n", [BACKSPACE], "a b‸\n"),
        ("[n]: h‸\n\nx", [BACKSPACE], "‸\n\nx"),
        ("[n]: a‸b\n", [" ", ENTER, "x"], "[n]: ab\n\nx‸"),
        ("|a|\n|-|\n|$x$‸ b|\n", [LEFT, "|y", ENTER], "|a|\n|-|\n|$x\\|y$‸ b|\n"),
        ("a^[b‸] c", ["]"], "a^[b\\]‸] c"),
    ],
)
def test_keys(surface, before, keys, after):
    surface.open(before)
    surface.press(*keys)
    assert surface.marked == after


def test_a_pasted_fence_lengthens_the_fences(surface):
    surface.open("> ```\n> ‸\n> ```\n")
    surface.paste({"text/plain": "```js\n<b>\n```", "text/html": "<b>bold</b>"})
    assert surface.text == "> ````\n> ```js\n> <b>\n> ```\n> ````\n"


@pytest.mark.parametrize(
    ("before", "after"), [("~~~ js {1}\nx‸\n~~~\n", "~~~ c {1}\nx\n~~~\n"), ("    x‸\n", "```c\nx\n```\n")]
)
def test_the_language_is_a_field(surface, before, after):
    surface.open(before)
    assert surface.shown == ["x"]
    surface.press("{Shift+Tab}", ALL, "c", ENTER)
    assert surface.text == after
    expect(surface.content).to_be_focused()


@pytest.mark.parametrize(
    ("control", "typed", "drawn"), [("maths_block", "x^2", "math"), ("diagram", "", "svg"), ("query", "", "li a")]
)
def test_a_source_shows_on_demand_with_its_result(surface, control, typed, drawn):
    result, source = surface.page.locator(f".surface-rendered {drawn}").first, surface.page.locator(".surface-box")
    surface.open("> a‸\n\nb\n")
    surface.use(control)
    surface.press(typed)
    expect(result).to_be_visible(timeout=30_000)
    assert not set(source.inner_text()) & set("$`")
    surface.press(ESCAPE)
    expect(source).to_have_count(0)
    expect(result).to_be_visible(timeout=30_000)
    surface.page.get_by_role("button", name="Edit the").click()
    surface.page.get_by_role("button", name="Delete the").click()
    assert surface.text == "> a\n>\n> \n>\n> \n\nb\n"


def test_a_formula_in_a_line_is_written_in_a_popover(surface):
    surface.open("a ‸2")
    surface.use("maths")
    surface.press(r"x + \pi $", BACKSPACE, ENTER)
    assert surface.marked == r"a $x + \pi$‸ 2"
    surface.page.locator(".surface-rendered math").click()
    surface.page.get_by_role("button", name="Delete the formula").click()
    assert surface.text == "a  2"


def test_footnotes_are_numbered_as_on_the_page(surface):
    marks = surface.page.locator(".surface-footnote-mark")
    surface.open('‸a[^z] b^[c] d[^Y] [^no]\n\n[^y]: why\n[^z]: zed\n\n[^u]: you\n\n[n]: <https://example.org> "T"\n')
    assert [line.replace("\u200b", "") for line in surface.shown] == [
        "a1 b2c d3 [^no]",
        "3.why",
        "1.zed",
        "Unused footnote, not published:you",
        "n → https://example.org T",
    ]
    surface.press(FOOTNOTE)
    expect(marks).to_have_text(["1", "2", "3", "4"])
    surface.press(UNDO)
    surface.page.get_by_role("link", name="Footnote 3").click()
    assert "why‸" in surface.marked
    surface.page.get_by_role("button", name="Delete the footnote").first.click()
    assert surface.text.startswith("a[^z] b^[c] d [^no]\n\n[^z]: zed\n")


def test_a_read_only_box_does_not_change(surface):
    surface.open(text := "```js\n  x‸\n```\n")
    surface.page.evaluate("surface.setReadOnly(true)")
    surface.press(ENTER, "{Control+Enter}", "{Home}", BACKSPACE, TAB, "`")
    assert surface.text == text.replace("‸", "")
    expect(surface.content.get_by_role("button")).to_have_count(0)
