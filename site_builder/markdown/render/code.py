"""Code blocks and diagrams."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from site_builder.markdown.render.output import Findings
from site_builder.markdown.render.templates import escape

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Pygments takes seconds over a megabyte, and some of its lexers are quadratic in a line's length.
_LONGEST_HIGHLIGHTED = 100_000
_LONGEST_HIGHLIGHTED_LINE = 2_000
# Colours can make an element of every character.
_MOST_HIGHLIGHTED_IN_A_NOTE = 400_000


def code_block(code: str, info: str, findings: Findings) -> str:
    language = next(iter(info.split()), "")
    name = language.lower()
    if name == "mermaid":
        return f'<pre class="diagram"><code>{escape(code)}</code></pre>\n'
    attribute = f' class="language-{escape(language)}"' if language else ""
    return f'<pre class="highlight"><code{attribute}>{highlighted(code, name, findings)}</code></pre>\n'


def highlighted(code: str, language: str, findings: Findings) -> str:
    is_small = len(code) <= _LONGEST_HIGHLIGHTED and max(map(len, code.split("\n"))) <= _LONGEST_HIGHLIGHTED_LINE
    lexer = _lexer(language) if language and is_small else None
    if lexer is None or findings.highlighted + len(code) > _MOST_HIGHLIGHTED_IN_A_NOTE:
        return escape(code)
    findings.highlighted += len(code)
    tokens = list(lexer.get_tokens(code))
    # A few lexers drop what they do not understand.
    if "".join(text for _, text in tokens) != code:
        return escape(code)
    return "".join(
        f'<span class="{name}">{escape(text)}</span>' if (name := _class_name(tuple(kind))) else escape(text)
        for kind, text in tokens
    )


@cache
def _class_name(kind: tuple[str, ...]) -> str:
    from pygments.token import STANDARD_TYPES

    short_names: dict[tuple[str, ...], str] = {tuple(known): name for known, name in STANDARD_TYPES.items()}
    while kind not in short_names:
        kind = kind[:-1]
    return "" if short_names[kind] in ("w", "err") else short_names[kind]


@cache
def _lexer_names() -> frozenset[str]:
    """Without plugins, which are slow to look for and would make a page depend on what else is installed."""
    from pygments.lexers import get_all_lexers

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@lru_cache(maxsize=256)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name

    if language not in _lexer_names():
        return None
    return get_lexer_by_name(language, stripnl=False, ensurenl=False, startinline=True)
