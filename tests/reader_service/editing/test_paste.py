import base64
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import UNDO
from tests.reader_service.web.editor.writers import PICTURE

CLIPBOARDS = Path(__file__).with_name("clipboards")
"""Written in the manner of each program's HTML."""


@pytest.mark.parametrize(
    ("program", "markdown", "report"),
    [
        (
            "word",
            "# Harvest\n\n**Note**:pick *early*^[In May.]\n\n- Pears\n  1. Ripe\n  2. Green\n- Plums\n\n"
            "| Fruit | Kg |\n| --- | --- |\n| a\\|b<br>c |  |\n",
            "reviewers' comments; hidden or deleted text",
        ),
        (
            "docs",
            "## 计划\n\n**One *two*** and ==lit== `a_b()` [site](https://example.org/a)\n\n"
            "1. Sow\n   - Deep\n2. Reap\n\n- [x] Done\n",
            None,
        ),
        (
            "confluence",
            "# Run book\n\n> [!warning] Mind\n> Hot 🔥\n\n- [x] Stop\n- [ ] Start\n\n````bash\nls *\n```\n````\n",
            None,
        ),
        (
            "excel",
            "| Sales |  |\n| --- | --- |\n| **North** | \\$5 or \\$6 |\n",
            "hidden or deleted text; the merging of cells; text colours",
        ),
        (
            "web",
            "### Use\n\n1\\. Not a list, \\#nor a tag, \\%\\%nor\\%\\% \\<b> or 2\\*3\\*4; "
            "see https://example.org/_a_b and c.\n\n"
            "> x<sup>2</sup> $a_1$\n\n![A \\[leaf\\]](<https://example.org/a leaf.png>)\n\n```js\na < b\n\nc\n```\n",
            "videos, drawings or form fields; links that work only where they came from",
        ),
    ],
    ids=["Word", "Google Docs", "Confluence", "Excel", "web"],
)
def test_a_paste_keeps_its_structure_and_says_what_it_dropped(surface, program, markdown, report):
    surface.open("Before.‸\n")
    surface.paste({"text/html": (CLIPBOARDS / f"{program}.html").read_text("utf-8"), "text/plain": "plain"})
    assert surface.text == f"Before.\n\n{markdown}"
    expect(surface.page.locator(".surface-report")).to_have_text([f"Pasted without: {report}."] if report else [])
    surface.press(UNDO)
    assert surface.text == "Before.\n"


@pytest.mark.parametrize(
    ("text", "contents", "expected"),
    [
        ("a «b» c", {"text/html": "<p><b>x</b> y</p>"}, "a **x** y c"),
        ("a ‸", {"text/html": "<table><tr><td>1.5</td></tr></table>"}, "a 1.5"),
        ("one ‸two", {"text/html": "<h2>x</h2>"}, "one\n\n## x\n\ntwo"),
        ("> a‸\n", {"text/html": "<ul><li>x<li>y</ul>"}, "> a\n>\n> - x\n> - y\n"),
        ("> a ‸\n", {"text/plain": "x\r\ny"}, "> a x\n> y\n"),
        ("‸", {"text/plain": "## Two ##\r\n* a\r\n\r\n__end__"}, "## Two ##\n* a\n\n__end__"),
        ("‸", {"text/plain": "**a**", "text/html": '<div style="white-space: pre"><span>**a**</span></div>'}, "**a**"),
        ("see «this»", {"text/plain": "https://example.org/a"}, "see [this](https://example.org/a)"),
        ("```\n‸\n```", {"text/plain": "x", "text/html": "<h1>x</h1>"}, "```\nx\n```"),
    ],
)
def test_a_paste_fits_its_place(surface, text, contents, expected):
    surface.open(text)
    surface.paste(contents)
    assert surface.text == expected


def test_pasted_pictures_are_uploaded_to_their_places(surface):
    inline = f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}"
    rtf = r"{\rtf1{\*\shppict{\pict{\*\picprop{\sp 1f}}\picw1\pngblip HEX}}{\nonshppict{\pict 00}}}"
    rtf = rtf.replace("HEX", PICTURE.hex())
    html = f'<p>a</p><p><img src="file:///clip_image001.png"></p><p>b <img src="{inline}"> c<img src="blob:x"></p>'
    surface.open("‸")
    surface.page.evaluate("() => { window.upload = async (file) => `![[${file.size}.png]]` }")
    surface.paste({"text/html": html, "text/rtf": rtf}, "a picture of it all.png")
    embed = f"![[{len(PICTURE)}.png]]"
    surface.page.wait_for_function("text => reported === text", arg=f"a\n\n{embed}\n\nb {embed} c\n")
    expect(surface.page.locator(".surface-report")).to_contain_text("pictures that could not be read")


def test_a_copy_of_the_readers_page_keeps_no_address_of_the_service(surface, service):
    html = f"""<p><a href="{service.url}/workspace/docs/garden/Plan.md?snapshot=1">Plan</a><img src="{service.url}/a">
        <math><mi>x</mi><mn>2</mn></math><sup><a href="{service.url}/workspace/docs/A.md#fn:1">[1]</a></sup></p>
        <ol><li id="fn:1">In May.<a class="footnote-backref" href="#fnref:1">back</a></li></ol>"""
    surface.open("‸")
    surface.paste({"text/html": html})
    assert surface.text == "[Plan](garden/Plan.md) ^[In May.]"
    expect(surface.page.locator(".surface-report")).to_contain_text("formulas that came without their source")


def test_a_paste_past_the_limit_keeps_its_text(surface):
    surface.open("‸")
    surface.paste({"text/html": "<b>a</b>" * 30_001, "text/plain": "a"})
    assert surface.text == "a"
    expect(surface.page.locator(".surface-report")).to_contain_text("over 30,000 elements")
