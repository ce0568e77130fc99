"""TeX to MathML."""

import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from site_builder.markdown.render.templates import escape
from site_builder.markdown.source import Source

# The converter recurses in native code, once for each command or group at worst, and running out of stack ends the
# process. That takes over 3,000 levels.
_MOST_COMMANDS = 2_000
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|[gex]?def|let|DeclareMathOperator)(?![A-Za-z])")
_PARAMETER = re.compile(r"#[0-9]")
# Obsidian numbers no equation unless it has a \tag.
_NUMBERED = re.compile(r"(\\(?:begin|end)\{(?:align|equation|gather|multline))\}")


@lru_cache(maxsize=8)
def _converter(expansions: int) -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, max_expansions=expansions)


def _convert(tex: str, *, display: bool) -> str:
    commands = max(sum(map(tex.count, "\\{^_")), 1)
    if commands > _MOST_COMMANDS:
        raise LatexError(f"it has more than {_MOST_COMMANDS:,} commands and groups")
    definitions = [_PARAMETER.findall(text) for text in _DEFINITION.split(tex)[1:]]
    if any(len(set(parameters)) < len(parameters) for parameters in definitions):
        raise LatexError("a macro repeats a parameter, which can make it grow without bound")
    converter = _converter(_MOST_COMMANDS // commands if definitions else _MOST_COMMANDS)
    return converter.convert_with_local_state(_NUMBERED.sub(r"\1*}", tex), displaystyle=display)


def mathml(tex: str, source: Source, offset: int, *, display: bool) -> str:
    source.budget.require(len(tex))
    try:
        formula = _convert(tex, display=display)
    except LatexError as failure:
        reason = re.sub(r"^[0-9]+: ", "", str(failure)).strip().rstrip(".")
    else:
        source.budget.spend(formula.count("</"))
        return formula
    message = f"this formula is shown as its source ({reason}). Correct it, or write \\$ for a dollar sign"
    source.warn("invalid_math", message, offset)
    return f'<code class="math-error">{escape(tex)}</code>'
