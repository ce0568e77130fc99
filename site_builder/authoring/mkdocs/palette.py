"""The theme's colours, from `theme.palette`."""

import re

from msgspec.structs import replace

from site_builder.authoring.mkdocs.setting import Setting
from site_builder.source.theme_settings import Palette, Theme

_ACCENTS = (
    *("red", "pink", "purple", "deep-purple", "indigo", "blue", "light-blue", "cyan", "teal", "green"),
    *("light-green", "lime", "yellow", "amber", "orange", "deep-orange", "custom"),
)
_COLOURS = {"accent": _ACCENTS, "primary": (*_ACCENTS, "brown", "grey", "blue-grey", "black", "white")}
_HEX = re.compile(r"#[0-9a-f]{6}")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_DEFAULT = Palette(primary="indigo", accent="indigo")


def colours_of(setting: Setting) -> Theme:
    """A theme with only its colours and its mode set."""
    modes: dict[str, Palette] = {}
    follows_system = False
    for entry in setting.entries():
        media, scheme = entry["media"].text(), entry["scheme"].text()
        follows_system |= "prefers-color-scheme" in media
        entry.read.add("toggle")
        if media.replace(" ", "") == "(prefers-color-scheme)":
            continue  # This entry is only the switch's third position.
        is_dark = scheme == "slate" or "dark" in media or ("dark" in scheme and "light" not in media)
        is_second = "light" in modes and scheme not in ("", "default") and "light" not in media
        if (mode := "dark" if is_dark or is_second else "light") in modes:
            entry.leave("Pressmark has one light and one dark palette.")
        else:
            modes[mode] = _palette(entry)
            entry.leave_unread({})
    base = modes.get("light") or modes.get("dark") or _DEFAULT

    def differences(mode: str) -> Palette:
        own = modes.get(mode, Palette())
        primary, accent = own.primary * (own.primary != base.primary), own.accent * (own.accent != base.accent)
        return replace(own, primary=primary, accent=accent)

    return Theme(
        primary=base.primary,
        accent=base.accent,
        mode="system" if follows_system else "dark" if next(iter(modes), "") == "dark" else "light",
        light=differences("light"),
        dark=differences("dark"),
    )


def _palette(entry: Setting) -> Palette:
    scheme = entry["scheme"].text().replace(" ", "-")
    if scheme and not _SCHEME.fullmatch(scheme):
        entry["scheme"].leave("A scheme's name has only letters, digits and hyphens.")
    scheme = scheme if _SCHEME.fullmatch(scheme) and scheme not in ("default", "slate") else ""
    primary, accent = _colour(entry, "primary"), _colour(entry, "accent")
    if scheme and not primary and not accent:
        return Palette(scheme, "custom", "custom")
    return Palette(scheme, primary or _DEFAULT.primary, accent or _DEFAULT.accent)


def _colour(entry: Setting, role: str) -> str:
    name = entry[role].text().lower().replace(" ", "-")
    if not name or name in _COLOURS[role] or _HEX.fullmatch(name):
        return name
    entry[role].leave(f"It is not one of Material's {role} colours, nor #rrggbb.", name)
    return ""
