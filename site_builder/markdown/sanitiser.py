"""Two gates with one allow-list: bleach for each tag that an author wrote, nh3 for each finished page."""

import re
from functools import cache
from typing import Any, cast

import nh3

from site_builder.markdown import allow_list
from site_builder.markdown.allow_list import SANDBOX, URL_ATTRIBUTES, harmless_style, url_kind
from site_builder.neutral import CANDIDATE, SCHEME

# nh3 writes every attribute in double quotes, and escapes `<` in text.
_START_TAG = re.compile(r'<([a-z0-9]+)((?: [^\s="<>]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' ([^\s="<>]+)="([^"]*)"')
_TAB_ID = re.compile(r"(?:embed:)?__tabbed_[0-9_:-]+")
_OWN_URL = f"{SCHEME}:"
_OWN_FILE = f"{SCHEME}:attachment/"


def clean_attributes(tag: str, attributes: dict[str, str]) -> dict[str, str] | None:
    """What may stay of an author's start tag, or None if the tag may not. Local URLs are left for the caller."""
    # Slow to import, and most notes hold no HTML.
    from bleach.css_sanitizer import CSSSanitizer
    from bleach.sanitizer import BleachSanitizerFilter

    if tag == "iframe" and attributes.get("src", "").startswith("//"):
        attributes = attributes | {"src": f"https:{attributes['src']}"}
    if tag == "input" or (tag == "iframe" and not _is_https(attributes.get("src", ""))):
        return None
    checked = {name: _checked(tag, name, value) for name, value in attributes.items()}
    # The filter alone, since `bleach.clean` would close a `<details>` whose content is the Markdown below it.
    cleaner = BleachSanitizerFilter(
        source=cast(Any, ()),
        allowed_tags=allow_list.TAGS,
        attributes=_is_allowed,
        # Schemes have been checked. bleach cannot allow `data:` for raster images alone.
        attr_val_is_uri=frozenset(),
        strip_disallowed_tags=True,
        css_sanitizer=CSSSanitizer(allow_list.STYLE_PROPERTIES, ()),
    )
    data = {(None, name): value for name, value in checked.items() if value is not None}
    token = cleaner.sanitize_token({"type": "StartTag", "name": tag, "data": data})
    if not isinstance(token, dict):
        return None
    clean = {name: value for (_, name), value in token["data"].items()}
    return clean | {"sandbox": SANDBOX} if tag == "iframe" else clean


def last_gate(html: str) -> str:
    """Cleans a page or an embedded fragment, whoever wrote it, and balances its tags."""
    clean = _gate().clean(html)
    if "__tabbed_" in clean:
        clean = _START_TAG.sub(_enable_tab, clean)
    return _START_TAG.sub(_confine_frame, clean) if "<iframe" in clean else clean


def _is_allowed(tag: str, name: str, _value: str) -> bool:
    return name in allow_list.ATTRIBUTES["*"] or name in allow_list.ATTRIBUTES.get(tag, ())


def _is_https(url: str) -> bool:
    return url.lower().startswith("https://")


def _checked(tag: str, name: str, value: str) -> str | None:
    if name in URL_ATTRIBUTES:
        return None if url_kind(value, is_image=tag in ("img", "image")) == "unsafe" else value
    if name == "style":
        return harmless_style(value) or None
    if name in ("fill", "stroke") and not harmless_style(f"{name}:{value}"):
        return None
    return value


def _checked_on_page(tag: str, name: str, value: str) -> str | None:
    if name in ("class", "id") or (name in URL_ATTRIBUTES and value.startswith(_OWN_URL)):  # Most of the calls.
        return value
    if name in ("name", "for"):
        return value if _TAB_ID.fullmatch(value) else None
    if name == "srcset":
        found = (each for each in CANDIDATE.finditer(value) if _checked_on_page("img", "src", each["url"]))
        return ", ".join(each[0].strip() for each in found)
    return _checked(tag, name, value)


def _enable_tab(tag: re.Match[str]) -> str:
    """The gate makes a disabled checkbox of every input. Only a tab's has a name left."""
    attributes = dict(_ATTRIBUTE.findall(tag[2])) if tag[1] == "input" else {}
    if "name" not in attributes:
        return tag[0]
    del attributes["disabled"]
    return _start_tag("input", dict(sorted((attributes | {"type": "radio"}).items())))


def _start_tag(tag: str, attributes: dict[str, str]) -> str:
    return f"<{tag}" + "".join(f' {name}="{value}"' for name, value in attributes.items()) + ">"


def _confine_frame(tag: re.Match[str]) -> str:
    """Only a frame that shows an attachment goes without a sandbox: Chromium shows no PDF in one."""
    if tag[1] != "iframe":
        return tag[0]
    attributes = dict(_ATTRIBUTE.findall(tag[2]))
    if not attributes.get("src", "").startswith(_OWN_FILE):
        attributes["sandbox"] = SANDBOX
        if not _is_https(attributes.get("src", "")):
            attributes.pop("src", None)
    return _start_tag("iframe", attributes)


@cache
def _gate() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags={*allow_list.TAGS, *allow_list.OWN_TAGS},
        clean_content_tags=set(allow_list.EMPTIED_TAGS),
        attributes={tag: set(names) for tag, names in allow_list.ATTRIBUTES.items()},
        attribute_filter=_checked_on_page,
        set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
        url_schemes={*allow_list.SCHEMES, SCHEME, "data"},
        link_rel=None,
    )
