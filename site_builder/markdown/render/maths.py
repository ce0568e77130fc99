"""TeX to MathML."""

from functools import cache

from math_core import LatexError, LatexToMathML

from site_builder.markdown.render.templates import escape
from site_builder.markdown.source import Source

# The converter recurses in native code, where running out of stack ends the process.
_LONGEST_FORMULA = 20_000


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def mathml(tex: str, source: Source, offset: int, *, display: bool) -> str:
    if len(tex) > _LONGEST_FORMULA:
        reason = f"it is longer than {_LONGEST_FORMULA:,} characters"
    else:
        try:
            return _converter().convert_with_local_state(tex, displaystyle=display)
        except LatexError as failure:
            reason = str(failure).strip().rstrip(".")
    message = f"this formula is shown as its source ({reason}). Correct it, or write \\$ for a dollar sign"
    source.warn("invalid_math", message, offset)
    return f'<code class="math-error">{escape(tex)}</code>'
