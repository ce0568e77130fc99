"""What a page may hold. Both sanitisers read it from here."""

import re
from typing import Literal


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HTML_TAGS = _words("""
    a abbr address aside audio b bdi bdo big blockquote br caption center cite code col colgroup dd del details dfn div
    dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i iframe img input ins kbd li mark meter ol p picture pre
    progress q rp rt ruby s samp section small source span strike strong sub summary sup table tbody td tfoot th thead
    time tr track tt u ul var video wbr""")
_MATHML_TAGS = _words("""
    math annotation menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace
    msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover semantics""")
_SVG_TAGS = _words("svg circle ellipse g line path polygon polyline rect text tspan")
TAGS = _HTML_TAGS | _MATHML_TAGS | _SVG_TAGS
OWN_TAGS = _words("image label")
"""Only drawings, tabs and tasks have them. In a note, `docker run <image>` is text."""

VOID_TAGS = _words("br col hr img input source track wbr")
EMPTIED_TAGS = _words("script style template noscript defs")
"""They vanish with their content."""
UNWRAPPED_TAGS = _words("""
    area article base body button embed fieldset footer form head header html label legend link main map meta nav
    object optgroup option param select use""")
"""They vanish, and their content stays. Any other name in angle brackets is shown as typed."""

_MATHML_ATTRIBUTES = _words("""
    accent accentunder columnalign columnspan depth display displaystyle encoding fence form height largeop
    linethickness lspace mathbackground mathcolor mathsize mathvariant maxsize minsize movablelimits notation rowspan
    rspace scriptlevel separator stretchy symmetric voffset width""")
_SVG_ATTRIBUTES = _words("""
    clip-rule cx cy d data-colour data-sketch dx dy fill fill-opacity fill-rule font-size height opacity points
    preserveAspectRatio r rx ry stroke stroke-dasharray stroke-linecap stroke-linejoin stroke-opacity stroke-width
    text-anchor transform viewBox viewbox width x x1 x2 y y1 y2""")
ATTRIBUTES: dict[str, frozenset[str]] = {
    "*": _words("align aria-hidden aria-label class dir id lang role style title"),
    "a": _words("href"),
    "audio": _words("controls height loop muted preload src width"),
    "col": _words("span width"),
    "colgroup": _words("span width"),
    "details": _words("data-callout open"),
    "div": _words("data-box data-callout data-colour"),
    "font": _words("color face size"),
    "iframe": _words("allowfullscreen height loading sandbox src width"),
    "img": _words("alt height loading sizes src srcset width"),
    "input": _words("checked disabled name type"),
    "label": _words("for"),
    "li": _words("data-task value"),
    "meter": _words("high low max min optimum value"),
    "ol": _words("reversed start type"),
    "progress": _words("max value"),
    "source": _words("height media sizes src srcset type width"),
    "span": _words("data-macros"),
    "table": _words("border cellpadding cellspacing width"),
    "td": _words("colspan rowspan valign width"),
    "th": _words("colspan rowspan scope valign width"),
    "time": _words("datetime"),
    "track": _words("default kind label src srclang"),
    "video": _words("controls height loop muted playsinline poster preload src width"),
    **dict.fromkeys(_MATHML_TAGS, _MATHML_ATTRIBUTES),
    **dict.fromkeys(_SVG_TAGS, _SVG_ATTRIBUTES),
    "image": _SVG_ATTRIBUTES | {"href"},
}
URL_ATTRIBUTES = ("href", "src", "poster")

SANDBOX = "allow-scripts allow-same-origin allow-popups allow-presentation"

SCHEMES = _words("""
    http https ftp ftps sftp ssh git irc ircs mailto tel sms facetime geo maps magnet matrix xmpp webcal news doi
    obsidian zotero anki bear bookends calibre craftdocs cursor dayone discord drafts eagle evernote figma goodnotes
    hook idea jetbrains joplin linear logseq marginnote3app marginnote4app message msteams notion omnifocus onenote
    raycast shortcuts siyuan skype slack spotify tg things todoist ulysses vscode vscode-insiders weixin whatsapp
    x-devonthink-item zoommtg""")

STYLE_PROPERTIES = _words("""
    align-items aspect-ratio background background-color border-collapse border-color border-radius border-style
    border-width box-shadow box-sizing clear color column-count column-gap display fill flex flex-direction flex-wrap
    float font font-family font-size font-style font-variant font-weight gap grid-template-columns height
    justify-content justify-items letter-spacing line-height list-style-type math-depth math-shift math-style max-height
    max-width min-height min-width object-fit opacity overflow overflow-x overflow-y stroke text-align text-decoration
    text-decoration-color text-decoration-line text-indent text-shadow text-transform vertical-align white-space width
    word-break writing-mode zoom""") | {
    box + side for box in ("border", "margin", "padding") for side in ("", "-top", "-right", "-bottom", "-left")
}

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):")
_IGNORED_BY_BROWSERS = re.compile(r"^[\x00-\x20]+|[\t\n\r]")
_RASTER_IMAGE = re.compile(r"data:image/(?:png|jpe?g|gif|webp|avif|bmp)[;,]")
_STYLE_VALUE = re.compile(r"(?:(?:rgba?|hsla?|oklch|calc|var|min|max|repeat|linear-gradient)\(|[\w\s#%.,'\"!/*+)-])*+")


def is_foreign(tag: str) -> bool:
    """Whether it is one of SVG or MathML, which follow XML's syntax."""
    return tag in _SVG_TAGS or tag in _MATHML_TAGS


def url_kind(url: str, *, is_image: bool = False) -> Literal["local", "outside", "unsafe"]:
    if url.startswith("https://"):  # Most are, and nothing after the scheme has a say.
        return "outside"
    plain = _IGNORED_BY_BROWSERS.sub("", url).lower()
    if scheme := _SCHEME.match(plain):
        return "outside" if scheme[1] in SCHEMES or (is_image and _RASTER_IMAGE.match(plain)) else "unsafe"
    return "outside" if plain.replace("\\", "/").startswith("//") else "local"


def harmless_style(style: str) -> str:
    """The declarations that can neither fetch anything nor lift an element out of the page."""
    declarations = (declaration.partition(":") for declaration in style.split(";"))
    return ";".join(
        f"{name.strip()}:{value.strip()}"
        for name, _, value in declarations
        if name.strip().lower() in STYLE_PROPERTIES and _STYLE_VALUE.fullmatch(value)
    )
