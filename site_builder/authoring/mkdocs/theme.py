"""The [theme] table."""

from collections.abc import Iterator
from dataclasses import replace as replace_field
from typing import cast, get_args
from urllib.parse import urlsplit

from msgspec.structs import replace

from site_builder.authoring.mkdocs.assets import Assets
from site_builder.authoring.mkdocs.edit_url import edit_url
from site_builder.authoring.mkdocs.links import is_link
from site_builder.authoring.mkdocs.palette import colours_of
from site_builder.authoring.mkdocs.project import Project
from site_builder.authoring.mkdocs.setting import Setting
from site_builder.material import icon
from site_builder.source.theme_settings import Feature, Part, Social, Theme

_EDIT_BUTTON = "content.action.edit"
_ALWAYS_THERE = (_EDIT_BUTTON, "content.code.copy", "content.code.annotate", "content.tabs.link", "search.")
_NOT_IN_MKDOCS: tuple[Part, ...] = ("backlinks", "graph")
_DEFAULT_LOGO = "material/library"
# A file at one of these paths replaces the theme's own favicon.
_DEFAULT_FAVICONS = ("assets/images/favicon.png", "img/favicon.ico")
_NO_TEMPLATES = "Templates are not used. Move style sheets and pictures into the vault, and name them under [theme]."
_NO_FONT = "No font is loaded from Google. Save it in the vault, and declare it in a style sheet in theme.css."


def theme_settings(settings: Setting) -> Setting:
    """As a mapping, also where it is written as just a name."""
    theme = settings["theme"]
    if isinstance(theme.value, str) and not theme.tag:
        return replace_field(theme, value={"name": replace_field(theme.child("name"), value=theme.value)})
    return theme


def theme_of(project: Project, theme: Setting, assets: Assets, repository: str) -> Theme:
    settings, name = project.settings, theme["name"].text()
    features = {entry.text(): entry for entry in theme["features"].entries()}
    # Forks and vendored copies of Material have other names, or none.
    is_material = "material" in name or bool(features or theme["palette"].value)
    logo = assets.picture(theme["logo"])
    if is_material:
        look = replace(colours_of(theme["palette"]), features=_features(features, project))
        icon_name = _icon(theme["icon"]["logo"]) or _DEFAULT_LOGO
        logo = logo or f":{icon_name.replace('/', '-')}:"
    else:
        look = Theme(mode="light")
        if name:
            theme["name"].leave("Pressmark has one theme, which is based on Material.", name)
    edit = edit_url(settings, repository)
    css = assets.all_named(settings["extra_css"])
    found = replace(
        look,
        logo=logo,
        favicon=assets.picture(theme["favicon"]) or next((p for p in _DEFAULT_FAVICONS if p in assets.usable), ""),
        footer=settings["copyright"].text(),
        social=tuple(_social(settings["extra"]["social"])),
        repository=repository,
        repository_name=repository and (settings["repo_name"].text() or _host_name(repository)),
        repository_icon=_icon(theme["icon"]["repo"]) if repository else "",
        hide=_NOT_IN_MKDOCS if "tags" in project.plugins else (*_NOT_IN_MKDOCS, "tags"),
        edit_url=edit if _EDIT_BUTTON in features or not is_material else "",
        css=css,
        files=assets.further_files(css),
    )
    theme["icon"].leave_unread({}, "Only the icons of the logo and the repository can be chosen.")
    if isinstance(theme["font"].value, dict):
        theme["font"].leave(_NO_FONT)
    theme.leave_unread({"custom_dir": _NO_TEMPLATES})
    return found


def _host_name(repository: str) -> str:
    """What MkDocs calls a repository that has no name."""
    host = urlsplit(repository).netloc.lower()
    return {"github.com": "GitHub", "gitlab.com": "GitLab"}.get(host, host.partition(".")[0].title())


def _features(features: dict[str, Setting], project: Project) -> tuple[Feature, ...]:
    for name, entry in features.items():
        if name and name not in get_args(Feature) and not name.startswith(_ALWAYS_THERE):
            entry.leave("Pressmark does not have this feature.", name)
    names = {*features, *(["navigation.indexes"] if "section-index" in project.plugins else [])}
    return tuple(cast(Feature, name) for name in get_args(Feature) if name in names)


def _icon(setting: Setting) -> str:
    name = setting.text()
    if name and not icon(name):
        setting.leave("It is not one of Material's icons. For a logo of your own, name a picture in theme.logo.", name)
    return name if icon(name) else ""


def _social(setting: Setting) -> Iterator[Social]:
    for entry in setting.entries():
        link = Social(entry["icon"].text(), entry["link"].text(), entry["name"].text())
        if not icon(link.icon):
            entry.leave("Its icon is not one of Material's.", link.icon)
        elif not is_link(link.url):
            entry.leave("Its link is neither http(s) nor mailto.", link.icon)
        else:
            yield link
