"""Functions that cut, pad and replace text. They count characters, so an emoji is never cut in half."""

from functools import partial

from site_builder.query import patterns
from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.dataview.functions.markup import converted, cutter
from site_builder.query.dataview.functions.numbers import whole
from site_builder.query.run import Run
from site_builder.query.values import Regex, concatenated


def _replace(run: Run, text: str, old: str, new: str) -> str:
    count = text.count(old) if old else max(len(text) - 1, 0)
    if not count:
        return text
    run.require_size(len(text) + count * (len(new) - len(old)))
    run.spend(count)
    cut, parts, start = cutter(run, text), [], 0
    for part in text.split(old) if old else text:
        parts += [new, cut(start, start + len(part))]
        start += len(part) + len(old)
    return concatenated(parts[1:])


def _regex_replace(run: Run, text: str, pattern: str, replacement: str) -> str:
    pieces = patterns.replaced_pieces(run, Regex(pattern, "g"), text, replacement)
    cuts = cutter(run, text), cutter(run, replacement)
    return concatenated(cuts[source](start, end) for source, start, end in pieces)


def _regex_match(run: Run, pattern: str, text: str) -> bool:
    """As in Dataview, a pattern that has an anchor of its own gets no other."""
    if pattern.startswith("^") or pattern.endswith("$"):
        return patterns.matches(run, Regex(pattern), text)
    return run.with_pattern(Regex(pattern), lambda compiled, timeout: bool(compiled.fullmatch(text, timeout=timeout)))


def _split(run: Run, text: str, pattern: str, limit: float = -1) -> list[str]:
    spans, cut = patterns.split_spans(run, Regex(pattern), text), cutter(run, text)
    return [cut(start, end) for start, end in (spans if limit < 0 else spans[: whole(limit)])]


def _pad(is_left: bool, run: Run, text: str, length: float, padding: str = " ") -> str:
    if (missing := whole(length) - len(text)) <= 0 or not padding:
        return text
    run.require_size(length)
    count, rest = divmod(missing, len(padding))
    filler = converted(padding, lambda each: each * count), cutter(run, padding)(0, rest)
    return concatenated((*filler, text) if is_left else (text, *filler))


def _substring(run: Run, text: str, start: float, end: float | None = None) -> str:
    ends = max(whole(start), 0), len(text) if end is None else max(whole(end), 0)
    return cutter(run, text)(min(ends), max(ends))


def _truncate(run: Run, text: str, length: float, suffix: str = "...") -> str:
    """As in Dataview, a text is cut unless it would fit with the suffix after it."""
    if len(text) <= (kept := whole(length) - len(suffix)):
        return text
    return concatenated((cutter(run, text)(0, max(kept, 0)), suffix))


DEFINITIONS = {
    "lower": Definition(lambda _, text: converted(text, str.lower), "string", (0,)),
    "upper": Definition(lambda _, text: converted(text, str.upper), "string", (0,)),
    "replace": Definition(_replace, "string string string", (0, 1, 2)),
    "regexreplace": Definition(_regex_replace, "string string string", (0, 1, 2)),
    "regextest": Definition(
        lambda run, pattern, text: patterns.matches(run, Regex(pattern), text), "string string", (0, 1), on_null=False
    ),
    "regexmatch": Definition(_regex_match, "string string", (0, 1), on_null=False),
    "split": Definition(_split, "string string number?", (0,)),
    "padleft": Definition(partial(_pad, True), "string number string?", (0, 1, 2)),
    "padright": Definition(partial(_pad, False), "string number string?", (0, 1, 2)),
    "substring": Definition(_substring, "string number number?", (0, 1, 2)),
    "truncate": Definition(_truncate, "string number string?", (0, 1, 2)),
}
