"""A note's properties and inline fields, typed and named as Dataview has them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import tzinfo
from functools import lru_cache

from site_builder.query.dataview.durations import normalized
from site_builder.query.dataview.literals import DATE, DURATION, NUMBER, QUOTED, parse_date, parse_duration, unquoted
from site_builder.query.reading import Field
from site_builder.query.values import Link, Markup, Value, as_number

TAG = r"""#[^\u2000-\u206F\u2E00-\u2E7F'!"#$%&()*+,.:;<=>?@^`{|}~\[\]\\\s]+"""
WIKILINK = r"!?\[\[[^\[\]]*+\]\]"

_WORDS: dict[str, Value] = {"true": True, "True": True, "false": False, "False": False, "null": None}
_ATOM = re.compile(
    rf"(?:(?P<date>{DATE})|(?P<duration>{DURATION})|(?P<quoted>{QUOTED})|(?P<tag>{TAG})|(?P<link>{WIKILINK})"
    rf"|(?P<word>{'|'.join(_WORDS)})|(?P<number>{NUMBER}))(?:\s*+(?P<comma>,)\s*+|\Z)"
)
_SKIN_TONES = range(0x1F3FB, 0x1F400)


@lru_cache(maxsize=4096)
def canonical_name(name: str) -> str:
    """`**Due Date**` is also `due-date`. Letters, digits and emoji stay."""
    return "".join(filter(_is_of_a_name, "-".join(name.lower().split())))


@lru_cache(maxsize=4096)
def linkable_heading(title: str) -> str:
    """Without punctuation, which is how `meta(section).subpath` has it."""
    return " ".join("".join(each if _is_of_a_name(each) else " " for each in title).split())


def _is_of_a_name(character: str) -> bool:
    if character.isascii():
        return character.isalnum() or character in "_-"
    kind = unicodedata.category(character)
    return kind[0] in "LM" or kind == "So" or character == "\u200d" or ord(character) in _SKIN_TONES


def page_fields(
    properties: Mapping[str, Value], inline: Iterable[Field], link: Callable[[str], Link | None], zone: tzinfo
) -> dict[str, Value]:
    """By name as typed and by canonical name. A name that is given more than once has a list."""
    typed: dict[str, list[Value]] = {name: [_property_value(value, zone)] for name, value in properties.items()}
    for field in inline:
        typed.setdefault(field.name, []).append(_inline_value(field.text, link, zone))
    canonical: dict[str, list[Value]] = {}
    for name, values in typed.items():
        if (other := canonical_name(name)) and other not in typed:
            canonical.setdefault(other, []).extend(values)
    return {name: values[0] if len(values) == 1 else values for name, values in (typed | canonical).items()}


def _property_value(value: Value, zone: tzinfo) -> Value:
    if isinstance(value, str):
        if value[:1] in "-0123456789":
            return parse_date(value, zone) or parse_duration(value) or value
    elif isinstance(value, list):
        return [_property_value(item, zone) for item in value]
    elif isinstance(value, dict):
        return {name: _property_value(item, zone) for name, item in value.items()}
    return value


def _inline_value(text: Markup, link: Callable[[str], Link | None], zone: tzinfo) -> Value:
    """One literal, or a list of them between commas. Anything else is the text itself."""
    if not text.strip():
        return None
    atoms = _atoms(text)
    if not atoms:
        return text
    rendered = atoms if text.markdown == text else _atoms(text.markdown)
    values: list[Value] = []
    for index, atom in enumerate(atoms):
        value: Value
        if typed := atom["word"]:
            values.append(_WORDS[typed])
            continue
        if typed := atom["number"]:
            value = as_number(float(typed))
        elif typed := atom["date"]:
            value = parse_date(typed, zone)
        elif typed := atom["duration"]:
            value = (duration := parse_duration(typed)) and normalized(duration)
        elif typed := atom["link"]:
            value = link(typed)
        elif typed := atom["quoted"]:
            markdown = rendered[index]["quoted"] if len(rendered) == len(atoms) else None
            value = Markup(unquoted(typed), unquoted(markdown)) if markdown else unquoted(typed)
        else:
            value = Markup(atom["tag"])
        if value is None:
            return text
        values.append(value)
    return values if atoms[0]["comma"] else values[0]


def _atoms(text: str) -> list[re.Match[str]]:
    """None unless the whole text is made of them."""
    text, atoms, position = text.strip(), [], 0
    while position < len(text):
        if not (atom := _ATOM.match(text, position)):
            return []
        atoms.append(atom)
        position = atom.end()
    return atoms
