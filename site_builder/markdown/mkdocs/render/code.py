"""A block of code with its title, line numbers and highlighted lines."""

import re
from itertools import accumulate

from markdown_it.token import Token

from site_builder.markdown.budget import LINES_PER_ELEMENT
from site_builder.markdown.mkdocs.render.attributes import allowed, identity
from site_builder.markdown.model import Notice, Part
from site_builder.markdown.render.code import highlighted
from site_builder.markdown.render.output import Output
from site_builder.markdown.render.templates import attribute_text, escape, indented

_SPAN = re.compile(r'(<span class="\w+">)([^<]*)</span>')
_LINES = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_NUMBER = re.compile(r"[0-9]{1,9}")


def code_block(token: Token, output: Output) -> list[Part]:
    language, options = token.meta["language"], token.meta["attributes"]
    code = highlighted(token.content, language.lower(), output.findings)
    count = token.content.count("\n")
    if "hl_lines" in options:
        output.source.budget.spend(count // LINES_PER_ELEMENT)
        code = _with_marked_lines(code, options["hl_lines"])
    html = f"<pre><code>{code}</code></pre>"
    title = f'<span class="filename">{escape(options["title"])}</span>' if options.get("title") else ""
    if numbers := _line_numbers(options.get("linenums"), count, output):
        head = f'<tr><th colspan="2" class="filename">{title}</th></tr>' if title else ""
        column = f'<td class="linenos"><div class="linenodiv" aria-hidden="true"><pre>{numbers}</pre></div></td>'
        html = f'<table class="highlighttable">{head}<tr>{column}<td class="code"><div>{html}</div></td></tr></table>'
    else:
        html = title + html
    attributes = allowed(token, "div", f"language-{language} highlight" if language else "highlight")
    attributes.pop("title", None)
    return ["<div", *identity(token, output), f"{attribute_text(attributes)}>{html}</div>\n"]


def rewrite_markdown(token: Token, output: Output, indent: str) -> None:
    """With the text of its snippets, and without their names."""
    if token.type == "fence":
        mark = token.markup[0]
        fence = mark * max(len(token.markup), 1 + max(map(len, re.findall(f"{mark}+", token.content)), default=0))
        line_start = output.source.line_start(output.source.line_at(token.meta["span"][0]) - 1)
        prefix = output.source.text[line_start : token.meta["span"][0]]
        parts: tuple[Part, ...] = (f"{fence}{token.info}\n{token.content}{fence}",)
        indent = indent if prefix.strip(" \t>") else prefix
    else:
        parts = (token.content.removesuffix("\n").replace("\n", "\n    "),)
    if token.meta.get("is_incomplete"):
        parts += ("\n\n", Notice("missing_snippet"))
    output.markdown.replace(token.meta["span"], *indented(parts, indent))


def _with_marked_lines(html: str, wanted: str) -> str:
    # A colour may run over several lines, and must not reach out of a marked one.
    lines = _SPAN.sub(lambda span: span[0].replace("\n", f"</span>\n{span[1]}"), html).split("\n")
    changes = [0] * (len(lines) + 2)
    for first, last in _LINES.findall(wanted):
        if 1 <= int(first) <= min(int(last or first), len(lines) - 1):
            changes[int(first) - 1] += 1
            changes[min(int(last or first), len(lines) - 1)] -= 1
    marked = zip(lines[:-1], accumulate(changes), strict=False)
    return "".join(f'<span class="hll">{line}\n</span>' if depth else f"{line}\n" for line, depth in marked) + lines[-1]


def _line_numbers(option: str | None, count: int, output: Output) -> str:
    """`linenums` is the first number, then how many lines apart they are shown. A first of 0 switches them off."""
    assert output.source.options.mkdocs
    typed = [int(number) for number in _NUMBER.findall(option or "")]
    first, step = (
        (*typed, 1)[:2] if typed else (int(option is not None or output.source.options.mkdocs.line_numbers), 1)
    )
    if not first:
        return ""
    output.source.budget.spend(count)
    shown = (number if number % max(step, 1) == 0 else " " for number in range(first, first + count))
    return "\n".join(f'<span class="normal">{number}</span>' for number in shown)
