import random

import pytest
from playwright.sync_api import expect

from site_builder.markdown.model import Options
from site_builder.markdown.parser import parse
from tests.reader_service.editing.surfaces import ALL, BACKSPACE, DELETE, ENTER, UNDO
from tests.site_builder.markdown.showing import show

SECRET = "秘"
BELOW = "\n\nSee `code`, $5 and %%old 秘%% too.\n\n```js\nx\n```\n\n<!-- 秘 -->\n"
PLACES = [
    "Above\n\n%%\n秘‸\n%%",
    "Some **bold** %%秘‸%% and `more`",
    "> [!tip] Title\n> <!--\n> 秘‸\n> -->\n> after",
    "- item <!--秘‸--> end\n- next",
    "1. one\n   - two\n     %%秘‸%%\n2. three",
]
LEFT, RIGHT, UP, DOWN, HOME, END = "{ArrowLeft}", "{ArrowRight}", "{ArrowUp}", "{ArrowDown}", "{Home}", "{End}"


def published(text):
    """The page's HTML, and what would stop its build."""
    parsed = parse(text, Options())
    fragments = [*(piece.content for piece in parsed.pieces), *parsed.footnotes]
    errors = [problem.code for problem in parsed.diagnostics if problem.severity == "error"]
    return "".join(show(fragment.html) for fragment in fragments) + "".join(errors)


def assert_hidden(text):
    assert SECRET not in (page := published(text)), text
    assert "unclosed_comment" not in page, text


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("‸", ["{Control+/}", "a", ENTER, ENTER, ENTER, "b"], "%%\na\n\n\nb‸\n%%\n"),
        ("> q‸\n", ["{Control+/}", "a", ENTER, ENTER, "b"], "> q\n>\n> %%\n> a\n> \n> b‸\n> %%\n"),
        ("%%\n‸\n%%\n", ["5%% a"], "%%\n5%\\% a‸\n%%\n"),
        ("%%\n‸\n%%\n", ["%%", BACKSPACE], "%%\n%‸\n%%\n"),
        ("%%\n‸\n%%\n", ["```"], "%%\n\\```‸\n%%\n"),
        ("<!--\n‸\n-->\n", ["a --> b"], "<!--\na --\\> b‸\n-->\n"),
        ("a %%5‸%% b", ["%"], "a %%5%‸ %% b"),
        ("a %%x‸y%% b", [HOME, "1", END, "2"], "a %%1xy2‸%% b"),
        ("a %%x‸y%% b\n", [ENTER], "a  b\n\n%%\nx\n‸y\n%%\n"),
        ("%%x‸%%\n", [ENTER, "y"], "%%\nx\ny‸\n%%\n"),
        ("a\n\n%%\n‸x\n%%\n\nb", [BACKSPACE, END, DELETE], "a\n\n%%\nx‸\n%%\n\nb"),
        ("a %%‸x%% b", [BACKSPACE, END, DELETE], "a %%x‸%% b"),
        ("> %%\n> a\n> ‸b\n> %%\n", [BACKSPACE], "> %%\n> a‸b\n> %%\n"),
        ("a«b\n\n%%\nc»d\n%%\n", ["x"], "a\n%%\nx‸d\n%%\n"),
        ("a %%b«c%% d»e", [BACKSPACE], "a %%b‸%%e"),
        ("a «word» b", ["{Control+/}"], "a %%word‸%% b"),
        ("a **b«c** d»e", ["{Control+/}"], "a %%**bc** d‸%%e"),
        ("o«ne\n\ntw»o\n", ["{Control+/}"], "%%\none\n\ntwo‸\n%%\n"),
        ("a ‸", ["%%x"], "a %%x‸%%"),
        ("a %%x‸%%", [RIGHT, "b", LEFT, LEFT, "y"], "a %%xy‸%%b"),
        ("%%\nx‸\n%%", ["{Control+Enter}", "b"], "%%\nx\n%%\n\nb‸"),
        ("%%\nx‸\n%%", ["{Control+Shift+Enter}", "a"], "a‸\n\n%%\nx\n%%"),
        ("a\n\n%%\nx‸\n%%\n\nb", [DOWN, "1"], "a\n\n%%\nx\n%%\n\n1‸b"),
        ("a %%xy‸%% b", [ALL, BACKSPACE, BACKSPACE, "z"], "a %%z‸%% b"),
        ("a\n\n%%\nx‸\n%%\n", [BACKSPACE, BACKSPACE, "y"], "a\n\n%%\ny‸\n%%\n"),
        ("«%%x%%\n»", ["y"], "%%y‸%%\n"),
        ("a «%%x%%» b", ["y"], "a %%y‸%% b"),
        ("«a\nb» %%x%%\n", ["y"], "y‸ %%x%%\n"),
        ("- %%\n  x‸\n  %%\n- b", ["y", "{Shift+Tab}", " ", "{Escape}", "z"], "- %%\n  xy \n  %%\n\n  z‸\n\n- b"),
        ("|a|\n|-|\n|b %%x‸%%|\n", [HOME, "1", END, ENTER, "2"], "|a|\n|-|\n|b |\n\n%%\n1x\n2‸\n%%\n"),
        ("|a|\n|-|\n|«b»|\n", ["{Control+/}"], "|a|\n|-|\n|%%b‸%%|\n"),
        ("a %%never‸ closed", ["!"], "a %%never!‸ closed%%"),
    ],
)
def test_keys_in_a_comment(surface, before, keys, after):
    surface.open(before)
    surface.press(*keys)
    assert surface.marked == after


def test_a_comment_is_labelled_and_shows_no_delimiters(surface):
    surface.open("%%\none\n%%\n\n- <!-- two -->\n\nthree %%5%\\%0%% four‸")
    shown = "\n".join(surface.shown)
    assert shown.count("Comment, never published") == 3
    assert shown.count("%") == 2
    assert "--" not in shown


@pytest.mark.parametrize("place", PLACES)
def test_pasted_and_composed_text_stays_in_a_comment(surface, place):
    surface.open(place + BELOW)
    surface.compose("m", "mi", SECRET)
    surface.paste({"text/plain": "%% --> 秘\n\n```\n# 秘\\", "text/html": "<h1>秘</h1><p>秘</p>"})
    assert surface.text.count(SECRET) >= 6
    assert_hidden(surface.text)


@pytest.mark.parametrize("control", ["heading_1", "bullets", "table", "quote", "footnote", "bold", "code_block"])
def test_other_controls_do_not_lead_out_of_a_comment(surface, control):
    surface.open("a\n\n%%\nx‸\n%%\n")
    surface.use(control)
    surface.press(SECRET)
    assert surface.text == "a\n\n%%\nx秘\n%%\n"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("‸ a %%秘%% `b`", ["`"]),
        ("‸a %%秘%% b %%秘%%", ["%%"]),
        ("‸\n\n%%\n秘\n%%\n", ["%%"]),
        ("‸\n\n%%\n秘\n%%\n", ["```", ENTER]),
        ("‸\n\n%%\n秘\n%%\n\n$$\nx\n$$", ["$$"]),
        ("a‸%%秘%% b", ["\\"]),
        ("a‸%%秘%% b", ["%"]),
        ("a‸\n\n%%\n秘\n%%\n", [*["{Tab}"] * 4, " "]),
        ("a\n\n‸%%秘%% b", ["     "]),
        ("a‸\n\n%%\nx\n\n秘\n%%", [DELETE, DELETE, DELETE]),
    ],
)
def test_an_edit_elsewhere_does_not_publish_a_comment(surface, text, keys):
    surface.open(text)
    surface.press(*keys)
    assert surface.text.count(SECRET) == text.count(SECRET)
    assert_hidden(surface.text)


def test_a_composed_word_replaces_a_selection_across_the_edge(surface):
    surface.open("a«b\n\n%%\nc»d\n%%\n")
    surface.content.dispatch_event("keydown", {"key": "Process", "keyCode": 229})
    surface.compose("m", "mi", SECRET)
    assert surface.text == "a\n%%\n秘d\n%%\n"


@pytest.mark.parametrize(
    ("text", "part", "beyond", "after"),
    [
        ("‸a\n\n%%\nx\n%%\n", ".surface-box", -6, "a\n\n%%\nxy\n%%\n"),
        ("‸a[^1] b\n\n[^1]: n", ".surface-footnote-mark", 1, "a[^1]y b\n\n[^1]: n"),
        ("‸a %%x%%\n", ".surface-comment-end", 40, "a %%x%%y\n"),
    ],
)
def test_a_click_lands_on_the_side_of_the_edge_that_it_looks_to(surface, text, part, beyond, after):
    surface.open(text)
    box = surface.page.locator(part).bounding_box()
    surface.page.mouse.click(box["x"] + box["width"] + beyond, box["y"] + box["height"] - 5)
    surface.press("y")
    assert surface.text == after


def test_dropped_text_stays_in_a_comment(surface):
    surface.open("‸a %%xyz%% b\n")
    box = surface.page.locator(".surface-comment").bounding_box()
    transfer = surface.page.evaluate_handle("new DataTransfer()")
    transfer.evaluate("(transfer, text) => transfer.setData('text/plain', text)", "%%\n\n秘")
    place = {"clientX": box["x"] + box["width"] / 2, "clientY": box["y"] + box["height"] / 2}
    surface.content.dispatch_event("drop", {"dataTransfer": transfer, **place})
    assert SECRET in surface.text
    assert_hidden(surface.text)


@pytest.mark.parametrize("paste", ["{Control+v}", "{Control+Shift+v}"])
@pytest.mark.parametrize(
    ("copied", "target", "after", "notice"),
    [
        ("«a\n\n%%\n秘\n%%\n\nb»", "```\n‸\n```\n", "```\na\n\n\n\nb\n```\n", "left out"),
        ("«a <!--秘--> b»", "`x‸y`", "`xa  by`", "left out"),
        ("%%\n«秘»\n%%", "```mermaid\nx‸\n```\n", "```mermaid\nx\n```\n", "left out"),
        ("%%\n«秘»\n%%", "a ‸b", "a %%秘%%b", "a comment here too"),
        ("%%\n«秘\n\n秘»\n%%", "> a‸\n", "> a\n>\n> %%\n> 秘\n>\n> 秘\n> %%\n", "a comment here too"),
        ("%%\n«秘»\n%%", "a %%x‸%%", "a %%x秘%%", ""),
        ("«%%\n秘\n%%\n\nb»", "**x‸y**\n", "**xy**\n\n%%\n秘\n%%\n\nb\n", ""),
        ("«b\n\n%%\n秘\n%%»", "|a|\n|-|\n|x‸|\n", "|a|\n|-|\n|xb<br>%% 秘 %%|\n", ""),
        ("«%%\n秘\n\n秘\n%%\n\nb»", "# x‸\n", "# x\n\n%%\n秘\n\n秘\n%%\n\nb\n", ""),
        ("«a %%秘%% b»", "x‸", "xa %%秘%% b", ""),
    ],
)
def test_what_is_copied_from_a_comment_is_not_published(surface, paste, copied, target, after, notice):
    surface.open(copied)
    surface.press("{Control+x}")
    surface.open(target)
    surface.press(paste)
    assert surface.text == after
    assert [notice in said for said in surface.notices] == [True] * bool(notice)


def test_a_comment_is_left_out_of_a_field(surface):
    surface.open("«a%%秘%%b» ")
    surface.press("{Control+x}")
    surface.use("maths")
    surface.press("{Control+v}")
    assert surface.text.strip() == "$ab$"


def test_code_from_elsewhere_keeps_its_comments_with_a_warning(surface):
    surface.open("```html\n‸\n```\n")
    surface.paste({"text/plain": "<!-- menu -->"})
    assert surface.text == "```html\n<!-- menu -->\n```\n"
    assert "will be published" in surface.notices[0]


def test_only_its_own_button_publishes_a_comment(surface):
    surface.open("> %%\n> one‸\n>\n> two\n> %%\n")
    surface.page.get_by_role("button", name="Make this ordinary text").click()
    assert surface.text == "> one\n> \n> two\n"
    surface.press(UNDO, "{Alt+Enter}", "{Tab}", "{Tab}")
    expect(surface.page.get_by_role("button", name="Delete the comment")).to_be_focused()
    surface.page.get_by_role("button", name="Delete the comment").click()
    assert surface.text == "> \n"


TYPED = [SECRET] * 5 + ["%", "%%", "-->", "<!--", "`", "```", "~~~", "\\", "$$", "# ", "- ", "> ", "|", " ", "    "]
STAYING = [ENTER, ENTER, "{Shift+Enter}", BACKSPACE, BACKSPACE, DELETE, HOME, END, "{Control+Backspace}", "{Control+b}"]
MOVING = [LEFT, RIGHT, UP, DOWN, UNDO, *(f"{{Shift+Arrow{way}}}" for way in ("Left", "Right", "Up", "Down"))]


def is_in_comment(marked):
    """By the server's reading, whether the start or the end of the selection is hidden."""
    probe = marked.replace("‸", "甲").replace("«", "甲").replace("»", "乙")
    page = published(probe)
    return any(letter in probe and letter not in page for letter in "甲乙")


@pytest.mark.parametrize(("seed", "place"), list(enumerate(PLACES)))
def test_random_keys_never_publish_what_was_typed_in_a_comment(surface, seed, place):
    choices = random.Random(seed)
    surface.open(place + BELOW)
    marked, keys = surface.marked, []
    for _ in range(30):
        key = choices.choice(choices.choice([TYPED, TYPED, STAYING, MOVING]))
        keys.append("x" if key == SECRET and not is_in_comment(marked) else key)
        surface.press(keys[-1])
        before, marked = marked, surface.marked
        assert SECRET not in published(marked.translate(dict.fromkeys(map(ord, "‸«»")))), (before, keys)
