"""Random keys over formatted text."""

import random
import re

import pytest

from tests.reader_service.editing.inline_cases import published

BEFORE, AFTER = "First  *one*\n\nStart ", " end\n\n__Last__  one"
TEXTS = [
    "a **bold _and_ more** b ~~gone.~~ `co de` ==mark== ***all***",
    "请**注意：**这里 __(x)__ *a*, [link **in** it](https://example.org) _b_ &amp; c",
]
KEYS = [
    *["x", "y", " ", " ", ".", "(", "{Backspace}", "{Backspace}", "{Delete}", "{Control+Backspace}"],
    *["{Control+b}", "{Control+i}", "{Control+e}", "{Control+Shift+X}", "{Control+Shift+H}"],
    *["{ArrowLeft}", "{ArrowRight}", "{Shift+ArrowLeft}", "{Shift+ArrowRight}"],
]


def letters(text):
    return re.sub(r"\s", "", text)


@pytest.mark.parametrize("seed", range(len(TEXTS)))
def test_random_keys_leave_no_markup_in_sight_and_other_paragraphs_alone(surface, seed):
    chance = random.Random(seed)
    text = BEFORE + TEXTS[seed % len(TEXTS)] + AFTER
    surface.open(text)
    for _ in range(20):
        last = len(text) - len(AFTER)
        start = chance.randint(len(BEFORE), max(last, len(BEFORE)))
        surface.page.evaluate("at => surface.select(at)", start)
        reach = chance.choice([0, 0, 1, 3])
        keys = ["{Shift+ArrowRight}"] * reach + chance.choices(KEYS, k=2)
        story = f"{surface.marked!r} with {keys}"
        surface.press(*keys)
        text = surface.text
        if not text.startswith(BEFORE) or not text.endswith(AFTER):
            assert text.startswith("First  *one*\n\n") and text.endswith("\n\n__Last__  one"), story
            text = BEFORE + TEXTS[seed % len(TEXTS)] + AFTER
            surface.open(text)
        shown = letters("".join(surface.shown))
        assert not re.search(r"[*_~=`\\\[\]]", shown), f"{story} gives {text!r}"
        assert shown == letters(published(text)), f"{story} gives {text!r}"
