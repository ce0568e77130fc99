"""The [theme] and [navigation] tables of pressmark.toml."""

from typing import Any, Literal

from msgspec import Struct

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
    primary: str = ""
    accent: str = ""
    mode: Literal["system", "light", "dark"] = "system"
    light: Palette = Palette()
    dark: Palette = Palette()
    features: tuple[Feature, ...] = ("navigation.footer", "navigation.indexes", "navigation.path")
    footer: str = ""
    social: tuple[Social, ...] = ()
    repository: str = ""
    repository_name: str = ""
    edit_url: str = ""
    css: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    files: tuple[str, ...] = ()


class Navigation(Struct, frozen=True):
    pages: tuple[Any, ...] = ()
    unlisted: tuple[str, ...] = ()
