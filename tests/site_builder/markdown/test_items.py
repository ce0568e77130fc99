import pytest
from msgspec.structs import replace

from site_builder.markdown.model import Field, Item
from tests.site_builder.markdown.showing import parsed, show


def items(text):
    return [replace(item, text=show(item.text)) for item in parsed(text).facts().items]


def test_an_item_knows_its_place():
    text = "- a\n\n# The *plan*\n\n3) [x] b #t/u\n   more ^id\n   * [?] c [d:: e]\n\n   f:: g\n"
    assert items(text) == [
        Item("a", None, "-", 0, 1, None, "", "", ()),
        Item("b #t/u\nmore", "x", "3)", 4, 2, None, "id", "The plan", ("t/u",)),
        Item("c [d:: e]", "?", "*", 6, 1, 1, "", "The plan", ()),
    ]
    assert parsed(text).facts().fields == (Field("d", ("e",), 2), Field("f", ("g",), 1))


@pytest.mark.parametrize(
    ("text", "texts"),
    [
        ("> [!note]\n> - a\n>   b\nc\n> \t- d", ["a\nb\nc", "d"]),
        ("- - 1. a\n-\n- [ ]\n-\n  [x] b", ["", "", "a", "", "", "b"]),
        ("- **a** -1\n- [x](A) b\n- [ ] - c", ["**a** -1", "{link A|x} b", "- c"]),
        ("- a\n\n  b\n- ```\n  c\n  ```\n\n  d", ["a", ""]),
        ("![[A]] `= this.a`\n\n> - [b\n>   c](B)^[x] ![[C]]\n> - [[D]]", ["{link B|b\nc} {embed C}", "{link D|D}"]),
        ("[a\nb](javascript:x)\n\n[d]: A\n\n```base\nx\n```\n- [c][d]", ["{link A|c}"]),
        ("- a <b hidden>x</b>\n\n<div hidden>\n\n- x\n\n</div>\n\n- b\n\n%%\n- x\n%%", ["a", "b"]),
    ],
)
def test_its_text_is_its_first_paragraph(text, texts):
    assert [item.text for item in items(text)] == texts


@pytest.mark.parametrize(
    "place",
    ["@\n\n- a", "x @ y\n- a", "- a @ b\n- c", "- @ a\n- b", "- a\n  @\n  b\n- c", "- a\n@", "```base\n@\n```\n- a"],
)
@pytest.mark.parametrize("comment", ["%%{}%%", "<!--{}-->", "<span hidden>{}</span>"])
def test_editing_a_comment_changes_no_fact(place, comment):
    short, long = (
        f"{place}\n\n# H\n- [ ] z [k:: v @]".replace("@", comment.format(hidden))
        for hidden in ("x", "x\nk:: #hush\n[k:: ]] hush")
    )
    assert items(short) == items(long) != []
    assert parsed(short).facts().fields == parsed(long).facts().fields != ()


def test_a_text_without_facts_stores_none():
    assert parsed("a: b").encoded_facts == b""
