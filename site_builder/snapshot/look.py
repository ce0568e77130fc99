"""How a snapshot's owner wants it to look. This is a stored format, so a new field needs a default."""

from typing import Literal

from msgspec import Struct

NEUTRAL = "neutral"
"""Pressmark's own colour, for an owner who has chosen none."""


class Colours(Struct, frozen=True):
    """Of one mode. A colour is the name of one of Material's, `custom`, NEUTRAL or `#rrggbb`."""

    scheme: str
    primary: str = NEUTRAL
    accent: str = NEUTRAL


class SocialLink(Struct, frozen=True):
    icon: str
    url: str
    name: str


class Look(Struct, frozen=True, omit_defaults=True):
    """Its files are vault paths, and are among the snapshot's attachments."""

    logo: str = ""
    logo_icon: str = ""
    """A short code, without its colons."""
    favicon: str = ""
    image: str = ""
    mode: Literal["system", "light", "dark"] = "system"
    light: Colours = Colours("default")
    dark: Colours = Colours("slate")
    features: tuple[str, ...] = ("navigation.footer", "navigation.indexes", "navigation.path")
    hide: tuple[str, ...] = ()
    footer: str = ""
    """Clean HTML."""
    social: tuple[SocialLink, ...] = ()
    repository: str = ""
    repository_name: str = ""
    repository_icon: str = ""
    edit_url: str = ""
    css: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    others: tuple[str, ...] = ()

    @property
    def files(self) -> frozenset[str]:
        return frozenset((self.logo, self.favicon, self.image, *self.css, *self.scripts, *self.others)) - {""}
