"""The [theme] table of pressmark.toml."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from site_builder import material
from site_builder.media import PAGE_SUFFIXES, extension, kind
from site_builder.source.names import nfc, suggestion
from site_builder.source.schema import Problem

Feature = Literal[
    "navigation.expand",
    "navigation.footer",
    "navigation.indexes",
    "navigation.path",
    "navigation.sections",
    "navigation.tabs",
    "navigation.tabs.sticky",
    "navigation.top",
    "toc.integrate",
]
Part = Literal["backlinks", "footer", "graph", "navigation", "path", "tags", "toc"]

OUTSIDE_LINK = re.compile(r"(?i:https?://|mailto:)[^\s<>\"\\]{1,2000}")
_HEX_COLOUR = re.compile(r"#(?:[0-9a-f]{3}){1,2}")
_SCHEME = re.compile(r"[\w-]{0,100}")
_MOST_FILES = 1000
_MOST_SOCIAL = 50
_LONGEST_FOOTER = 4000


class Palette(Struct, frozen=True):
    scheme: str = ""
    primary: str = ""
    accent: str = ""


class Social(Struct, frozen=True):
    icon: str = ""
    url: str = ""
    name: str = ""


class Theme(Struct, frozen=True):
    logo: str = ""
    favicon: str = ""
    image: str = ""
    primary: str = ""
    accent: str = ""
    mode: Literal["system", "light", "dark"] = "system"
    light: Palette = Palette()
    dark: Palette = Palette()
    features: tuple[Feature, ...] = ("navigation.footer", "navigation.indexes", "navigation.path")
    hide: tuple[Part, ...] = ()
    footer: str = ""
    social: tuple[Social, ...] = ()
    repository: str = ""
    repository_name: str = ""
    repository_icon: str = ""
    edit_url: str = ""
    css: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    files: tuple[str, ...] = ()

    @property
    def logo_icon(self) -> str:
        """The short code, if the logo is an icon and not a file."""
        return self.logo.strip(":") if self.logo.startswith(":") else ""

    def named_files(self) -> Iterator[tuple[str, str]]:
        """Each key that names a file, with the file's vault path."""
        pictures = {"logo": "" if self.logo_icon else self.logo, "favicon": self.favicon, "image": self.image}
        yield from ((key, path) for key, path in pictures.items() if path)
        yield from ((key, path) for key in ("css", "scripts", "files") for path in getattr(self, key))


def vault_path(typed: str) -> str:
    """A path from the vault's root, as people type one."""
    if not typed or "://" in typed:
        return typed
    return posixpath.normpath(nfc(typed.strip()).replace("\\", "/")).lstrip("/")


def normalised_theme(theme: Theme) -> Theme:
    def colours(table: Theme | Palette) -> dict[str, str]:
        return {role: "-".join(getattr(table, role).lower().split()) for role in ("primary", "accent")}

    return replace(
        theme,
        **colours(theme),
        **{key: replace(getattr(theme, key), **colours(getattr(theme, key))) for key in ("light", "dark")},
        **{key: vault_path(getattr(theme, key)) for key in ("logo", "favicon", "image")},
        **{key: tuple(dict.fromkeys(map(vault_path, getattr(theme, key)))) for key in ("css", "scripts", "files")},
    )


def theme_problems(theme: Theme) -> Iterator[Problem]:
    yield from _colour_problems(theme, ("theme",))
    for mode, palette in (("light", theme.light), ("dark", theme.dark)):
        yield from _colour_problems(palette, ("theme", mode))
        if not _SCHEME.fullmatch(palette.scheme):
            yield Problem(("theme", mode, "scheme"), 'A scheme is named by one word, such as "slate" or "our-dark".')
    if theme.logo_icon and not material.icon_of_code(theme.logo_icon):
        message = f'There is no icon "{theme.logo}". Write a short code such as ":material-library:", or a file.'
        yield Problem(("theme", "logo"), message)
    for key, path in theme.named_files():
        if fault := _file_fault(key, path):
            yield Problem(("theme", key), f'"{path}" in "theme.{key}" {fault}')
    links = [("repository", theme.repository), ("edit_url", theme.edit_url), *(("social", s.url) for s in theme.social)]
    for key, url in links:
        if (url or key == "social") and not OUTSIDE_LINK.fullmatch(url):
            yield Problem(("theme", key), f'"theme.{key}" needs an address that starts with https://, not "{url}".')
    icons = [("social", social.icon) for social in theme.social[:_MOST_SOCIAL]]
    for key, name in [*icons, *[("repository_icon", theme.repository_icon)] * bool(theme.repository_icon)]:
        if not material.icon(name):
            message = f'There is no icon "{name}". Write a name such as "fontawesome/brands/github".'
            yield Problem(("theme", key), message)
    for key in ("css", "scripts", "files"):
        if len(getattr(theme, key)) > _MOST_FILES:
            yield Problem(("theme", key), f'"theme.{key}" can name {_MOST_FILES:,} files.')
    if len(theme.social) > _MOST_SOCIAL:
        yield Problem(("theme", "social"), f'"theme.social" can hold {_MOST_SOCIAL} links.')
    if len(theme.footer) > _LONGEST_FOOTER:
        yield Problem(("theme", "footer"), f'"theme.footer" can hold {_LONGEST_FOOTER:,} characters.')


def _colour_problems(table: Theme | Palette, key: tuple[str, ...]) -> Iterator[Problem]:
    for role in ("primary", "accent"):
        colour = getattr(table, role)
        if colour in ("", "custom") or _HEX_COLOUR.fullmatch(colour) or colour in material.colour_names(role):
            continue
        names = material.colour_names(role)
        advice = suggestion(colour, names) or f' Write one such as "#0a7d6c", or one of: {", ".join(names)}.'
        yield Problem((*key, role), f'"{colour}" is not a colour for "{role}".{advice}')


def _file_fault(key: str, path: str) -> str | None:
    if "://" in path or path.split("/")[0] in ("", ".", ".."):
        return "is not a file in the vault. Put the file there, and write its path from the vault's root."
    if path.lower().endswith(PAGE_SUFFIXES):
        return "is a note. Only a manifest can publish one."
    if key in ("logo", "favicon", "image") and kind(path) != "image" and extension(path) != "ico":
        return "is not a picture. Name a file such as logo.svg or logo.png."
    wanted = {"css": ("css",), "scripts": ("js", "mjs")}.get(key)
    return f"does not end in .{wanted[0]}." if wanted and extension(path) not in wanted else None
