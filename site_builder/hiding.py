"""Which start tags hide their element, as a browser reads them."""

import re
from html import unescape

ATTRIBUTE = re.compile(r"""\s?([^\s"'<>/=\x00]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+)))?""")
# Browsers' syntax, which is laxer than CommonMark's: `<img src=a.png?v=1 alt="x"title="y">`.
LAX_TAG = re.compile(r"""<(/?)([A-Za-z][A-Za-z0-9-]*+)(?=[\s/>])(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+>""")

_NAME = re.compile(r"<[A-Za-z0-9-]*")
_CSS_REMARK = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_HIDING = re.compile(r"(?:display:none|(?:content-)?visibility:(?:hidden|collapse)|opacity:0*\.?0%?)(?:!important)?")


def hides(start_tag: str) -> bool:
    tag = _NAME.match(start_tag)
    for match in ATTRIBUTE.finditer(start_tag, tag.end() if tag else 0):
        name = match[1].lower()
        value = unescape(match[2] or match[3] or match[4] or "").lower()
        if name == "hidden" or (name, value) == ("type", "hidden"):
            return True
        # SVG has these properties as attributes too.
        style = value if name == "style" else f"{name}:{value}" if name in ("display", "visibility") else ""
        if any(map(_HIDING.fullmatch, "".join(_CSS_REMARK.sub("", style).replace("\0", "").split()).split(";"))):
            return True
    return False


def hiding_names(text: str) -> set[str]:
    """Of the tags in a text that hide, whether or not HTML has such an element."""
    return {tag[2].lower() for tag in LAX_TAG.finditer(text) if hides(tag[0])}


def without_hidden_elements(text: str) -> str:
    """For a text that is not Markdown, such as a property's. An element that is never closed hides the rest."""
    kept, position, start, name, depth = [], 0, 0, "", 0
    for tag in LAX_TAG.finditer(text):
        if not depth and hides(tag[0]):
            start, name, depth = tag.start(), tag[2].lower(), 1
        elif depth and tag[2].lower() == name:
            depth += -1 if tag[1] else 1
            if not depth:
                kept.append(text[position:start])
                position = tag.end()
    return "".join(kept) + text[position : start if depth else len(text)]
