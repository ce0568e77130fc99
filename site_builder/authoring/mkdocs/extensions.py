"""The [markdown] table, from `markdown_extensions`."""

from typing import Literal, get_args

from site_builder.authoring.mkdocs.setting import Setting
from site_builder.source.markdown_settings import Extension, Markdown

_BUNDLES = {"extra": ("abbr", "attr_list", "def_list"), "mdx_math": ("arithmatex",)}
_ALWAYS_ON = (
    *("admonition", "details", "tabbed", "snippets", "tasklist", "footnotes", "tables", "toc", "meta", "md_in_html"),
    *("fenced_code", "superfences", "highlight", "codehilite", "inlinehilite"),
    *("blocks.admonition", "blocks.caption", "blocks.details", "blocks.tab"),
    *("betterem", "magiclink", "saneheaders", "sane_lists", "nl2br"),
)
# They choose between ways to make the same page, or ask for what Pressmark always does.
_NEEDLESS_OPTIONS = (
    *("alternate_style", "anchorlink", "anchorlink_class", "check_paths", "css_class", "custom_checkbox"),
    *("emoji_generator", "emoji_index", "generic", "guess_lang", "line_spans", "linenums_style", "permalink"),
    *("pygments_lang_class", "smart_enable", "use_pygments"),
)
_UNKNOWN = "Pressmark does not have this extension, so its syntax shows as typed."


def extensions_of(settings: Setting) -> dict[str, Setting]:
    """The options of each, by its short name: `attr_list` for `markdown.extensions.attr_list`."""
    named = settings["markdown_extensions"].named().items()
    return {
        name.partition(":")[0].removeprefix("markdown.extensions.").removeprefix("pymdownx."): options
        for name, options in named
    }


def markdown_of(extensions: dict[str, Setting]) -> Markdown:
    enabled = {*extensions, *(name for bundle in extensions for name in _BUNDLES.get(bundle, ()))}
    highlighters = [extensions[name] for name in ("highlight", "codehilite") if name in extensions]
    return Markdown(
        mkdocs=True,
        strict_line_breaks=False if "nl2br" in enabled else None,
        without=tuple(name for name in get_args(Extension) if name not in enabled),
        anchors=_anchors(extensions["toc"]["slugify"]) if "toc" in extensions else "ascii",
        line_numbers=True in [options["linenums"].is_true() for options in highlighters],
    )


def leave_extensions(extensions: dict[str, Setting]) -> None:
    """Call it once every option that is imported has been read."""
    for name, options in extensions.items():
        if name not in (*get_args(Extension), *_ALWAYS_ON, *_BUNDLES):
            options.leave(_UNKNOWN)
            continue
        for fence in options["custom_fences"].entries():
            if (language := fence["name"].text()) not in ("mermaid", "math"):
                fence.leave("Such a fence shows as code.", language)
        options.read.update(_NEEDLESS_OPTIONS)
        options.leave_unread({}, "The extension works, without this option.")


def _anchors(slugify: Setting) -> Literal["ascii", "unicode", "unicode-cased"]:
    function = slugify.tag.partition(":")[2]
    if function == "pymdownx.slugs.slugify":
        call = slugify.argument()
        case = call["kwds"]["case"].text() if isinstance(call.value, dict) else ""
        return "unicode-cased" if case in ("", "none") else "unicode"
    if function.startswith(("pymdownx.slugs.uslugify", "pymdownx.slugs.gfm")):
        return "unicode-cased" if "cased" in function else "unicode"
    if function == "markdown.extensions.toc.slugify_unicode":
        return "unicode"
    if (slugify.tag or slugify.value) and function != "markdown.extensions.toc.slugify":
        slugify.leave("This function is not run, so headings may get other anchors. See markdown.anchors.")
    return "ascii"
