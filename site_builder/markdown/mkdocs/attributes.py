"""The words of an attribute list or of a fence's first line: `.class #id key=value`."""

import re
from html import escape

from site_builder.hiding import hides

_VALUE = r""""[^"\n]*+"|'[^'\n]*+'"""
LIST = re.compile(rf"\{{:?[ \t]*+(?P<words>(?:=(?:{_VALUE})|[^{{}}\n]){{1,1000}}+)\}}")
_WORD = re.compile(rf"([^\s=]++)(?:=({_VALUE}|\S*+))?")


def attributes_of(words: str) -> dict[str, str]:
    attributes, classes = {}, []
    for name, value in _WORD.findall(words):
        if name[0] == "." and not value:
            classes.append(name[1:])
        elif name[0] == "#" and not value:
            attributes["id"] = name[1:]
        elif name == "class":
            classes.append(_unquoted(value))
        else:
            attributes[name.lower()] = _unquoted(value)
    return attributes | ({"class": " ".join(classes)} if classes else {})


def hide_their_element(attributes: dict[str, str]) -> bool:
    return bool(attributes) and hides(
        "<span" + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items()) + ">"
    )


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
