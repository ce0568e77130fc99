"""Removes scripts and a drawing's source from an SVG, and strips the pictures that it embeds."""

import base64
import binascii
import re
from collections.abc import Callable
from urllib.parse import unquote

from lxml import etree

from site_builder.attachments.findings import Finding, Unreadable

_ACTIVE_ELEMENTS = frozenset(("script", "iframe", "frame", "object", "embed"))
_ADDRESSES = frozenset(("href", "src", "action", "formaction", "to", "from", "by", "values"))
# Browsers skip spaces and control characters in a scheme. An animation lists its addresses with semicolons.
_BLANKS = re.compile(r"[\x00-\x20]+")
_SCRIPT_ADDRESS = re.compile(r"(?:^|;)javascript:", re.IGNORECASE)
# An XSLT stylesheet can write a script, and a DTD can give every element a handler.
_ACTIVE_PROLOG = re.compile(rb"<\?xml-stylesheet[^>]*xsl|<!ATTLIST \S+ (?!xmlns)")
_PICTURE = re.compile(r"(\s*data:image/([\w+.-]+)(?:;[^,;]*)*;base64,)(.*)", re.IGNORECASE | re.DOTALL)

StripPicture = Callable[[str, bytes], bytes]
"""Takes an extension and the picture."""


def stripped_svg(data: bytes, found: set[Finding], strip_picture: StripPicture) -> bytes:
    # A browser runs the scripts that come before a syntax error, so a broken file is read as far as it can be.
    parser = etree.XMLParser(recover=True, huge_tree=True, resolve_entities="internal", strip_cdata=False)
    root = etree.fromstring(data, parser) if data.strip() else None
    if any(problem.type == etree.ErrorTypes.ERR_RESOURCE_LIMIT for problem in parser.error_log):
        raise Unreadable("its XML is nested too deeply, or its entities expand too far")
    if root is None:
        return data
    dtd = root.getroottree().docinfo.internalDTD
    if dtd and any(entity.system_url for entity in dtd.iterentities()):
        raise Unreadable("its XML includes another file")
    is_changed = _drop_sources(root, found) | _drop_scripts(root, found) | _strip_pictures(root, strip_picture)
    # The root alone, since a DTD or an instruction before it could put a script back.
    return etree.tostring(root, encoding="utf-8", xml_declaration=True) if is_changed else data


def _drop_sources(root: etree._Element, found: set[Finding]) -> bool:
    """Excalidraw keeps its scene as text after a comment, and draw.io its diagram in an attribute."""
    starts = [comment for comment in root.iter(etree.Comment) if (comment.text or "").strip() == "payload-start"]
    for comment in starts:
        comment.text, comment.tail = " ", None
    diagrams = [svg for svg in root.iter("{*}svg") if re.match(r"\s*(?:<|%3C)mx", svg.get("content", ""))]
    for svg in diagrams:
        del svg.attrib["content"]
    if starts or diagrams:
        found.add("drawing")
    return bool(starts or diagrams)


def _drop_scripts(root: etree._Element, found: set[Finding]) -> bool:
    has_script = _ACTIVE_PROLOG.search(etree.tostring(root.getroottree())) is not None
    for element in list(root.iter(etree.Element)):
        if _name(element.tag) in _ACTIVE_ELEMENTS:
            element.clear(keep_tail=True)
            element.tag, has_script = "{http://www.w3.org/2000/svg}g", True
        for key, value in element.items():
            name = _name(key)
            if name.startswith("on") or (name in _ADDRESSES and _SCRIPT_ADDRESS.search(_BLANKS.sub("", value))):
                del element.attrib[key]
                has_script = True
    if has_script:
        found.add("script")
    return has_script


def _strip_pictures(root: etree._Element, strip_picture: StripPicture) -> bool:
    is_changed = False
    for element in root.iter(etree.Element):
        for key, value in element.items():
            if match := _PICTURE.match(value):
                try:
                    picture = base64.b64decode(unquote(match[3]) + "==")
                except (binascii.Error, ValueError):
                    continue
                if (stripped := strip_picture(match[2].lower().removesuffix("+xml"), picture)) != picture:
                    element.set(key, match[1] + base64.b64encode(stripped).decode())
                    is_changed = True
    return is_changed


def _name(qualified: object) -> str:
    return str(qualified).rpartition("}")[2].lower()
