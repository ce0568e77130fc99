"""The project's plugins. None is run: a few have their options read, and the rest are left behind."""

from site_builder.authoring.mkdocs.setting import Setting

_IMPORTED = ("search", "redirects", "exclude", "section-index", "group", "same-dir")
_NOT_RUN = "Plugins are not run."
_OWN_ORDER = "Write the order of the pages in navigation.pages."
_ADVICE = {
    "awesome-nav": _OWN_ORDER,
    "awesome-pages": _OWN_ORDER,
    "literate-nav": _OWN_ORDER,
    "blog": "Each post is an ordinary page at the address of its file, and there is no list of posts.",
    "encryptcontent": "A page with a password is kept for the team.",
    "gen-files": "Commit the pages that it makes.",
    "i18n": "Each translation is an ordinary page, and there is no language switcher.",
    "include-markdown": "Use a snippet instead.",
    "llmstxt": "Pressmark writes an llms.txt of its own.",
    "macros": "Templates in notes stay as they are typed.",
    "mike": "A site has one version.",
    "mkdocstrings": "Each ::: block becomes a placeholder.",
    "tags": "Pressmark makes tag pages of its own.",
}


def plugins_of(settings: Setting) -> dict[str, Setting]:
    """The options of each, by its name without the theme's prefix. Those in a `group` are among them."""
    found = {}
    for name, options in settings["plugins"].named().items():
        found[short := name.rpartition("/")[2]] = options
        if short == "group":
            found |= plugins_of(options)
    return found


def leave_plugins(plugins: dict[str, Setting]) -> None:
    for name, options in plugins.items():
        if name not in _IMPORTED:
            options.leave(f"{_NOT_RUN} {_ADVICE.get(name, '')}".strip())
    if "search" in plugins:
        plugins["search"].leave_unread({}, "Pressmark has a search of its own, with no settings.")
