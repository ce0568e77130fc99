import pytest

from tests.reader_service.preview.test_previews import preview, service, writer  # noqa: F401
from tests.reader_service.services import API

NOTE = r"""---
owner: Ada
---
$\newcommand{\mean}[1]{\overline{#1}}$

$$x = 3 \tag{7} \label{three}$$

## Part

Of this note.

## Loop

![[#Loop]]

> [logo]: shown.png
"""


def ask(client, *excerpts, markdown=NOTE):
    return client.post(f"{API}/excerpts", json={"path": "team/New.md", "markdown": markdown, "excerpts": excerpts})


@pytest.mark.parametrize(
    ("excerpt", "part"),
    [
        ("![[#Part]]", "Of this note."),
        ("![[Inside#Part]]", "Inside"),
        ("`= this.owner`", "Ada"),
        ("![A logo][logo]", '<img src="/'),
        (r"$\mean{y}$", "<mover"),
        (r"$\eqref{three}$", "(7)"),
        ("<div onclick='steal()'>Safe<script>steal()</script></div>", "<div>Safe</div>"),
        ("![[Unlisted]] ![[unseen.png]]", "unavailable"),
    ],
)
def test_an_excerpt_is_what_the_preview_has_in_its_place(writer, excerpt, part):  # noqa: F811
    note = NOTE.replace("![[#Loop]]", "")
    [html] = ask(writer, excerpt, markdown=note).json()["html"]
    assert part in html
    assert "walrus" not in html
    assert html.strip() in preview(writer, "team/New.md", f"{note}\n# End\n\n{excerpt}\n")["html"]


def test_an_excerpt_that_holds_itself_spares_the_others(writer):  # noqa: F811
    assert ask(writer, "![[#Loop]]", "*a*", "%% b %%").json()["html"] == [None, "<p><em>a</em></p>\n", ""]


def test_excerpts_past_a_limit_are_refused(writer):  # noqa: F811
    assert ask(writer, *"a" * 51).json()["code"] == "invalid"
    assert ask(writer, *["a" * 1_000_000] * 6).json()["code"] == "too_large"
