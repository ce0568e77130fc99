"""The frame around every page of the site and of the reader: Material's layout, in its owner's look.

It is rendered once, with slots, and each page fills those.
"""

import re
from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment
from markupsafe import Markup, escape
from msgspec import to_builtins

from site_builder import material
from site_builder.outputs.palette import has_own_colours
from site_builder.outputs.wording import direction, translations_for, words_for
from site_builder.snapshot.look import NEUTRAL, Look

_TEMPLATES = Path(__file__).with_name("templates")
_RELATIVE_LINK = re.compile(r' href="(?![A-Za-z][\w+.-]*:|[/#])(?=[^<>]*>)')
_MARK = "\ud800"
"""Half of a surrogate pair, which no text of a snapshot or a config can hold."""


def templates() -> Environment:
    return material.templates(_TEMPLATES)


class Frame:
    def __init__(
        self,
        name: str,
        language: str,
        look: Look,
        asset_url: Callable[[str], str],
        file_url: Callable[[str], str],
        *,
        site_url: str,
        has_sidebars: bool = True,
    ) -> None:
        """`asset_url` takes the name of one of Pressmark's files, and `file_url` the path of one of the look's.

        `site_url` leads to the site's root, where the footer's relative links start.
        """
        own_icon = asset_url("favicon.svg")
        # Pressmark's own logo would clash with another colour.
        is_plain = not look.logo_icon and look.light.primary == NEUTRAL
        config = {
            "theme": {
                "font": False,
                "icon": {"repo": look.repository_icon},
                "direction": direction(language),
                "features": look.features if has_sidebars else (),
                "palette": to_builtins(look.dark if look.mode == "dark" else look.light),
            },
            "extra": {"social": [{"icon": each.icon, "link": each.url, "name": each.name} for each in look.social]},
            "extra_css": [*[asset_url("colours.css")] * has_own_colours(look), *map(file_url, look.css)],
            "repo_url": look.repository,
            "repo_name": look.repository_name,
        }
        html = (
            templates()
            .get_template("frame.html")
            .render(
                config=config,
                page=None,
                name=name,
                language=language,
                translation=translations_for(language),
                words=words_for(language),
                look=look,
                footer=Markup(_RELATIVE_LINK.sub(lambda start: start[0] + str(escape(site_url)), look.footer)),
                palettes=to_builtins({"light": look.light, "dark": look.dark}),
                logo=file_url(look.logo) if look.logo else own_icon if is_plain else "",
                logo_icon=Markup(material.icon_of_code(look.logo_icon or "material-library") or ""),
                favicon=file_url(look.favicon or look.logo) if look.favicon or look.logo else own_icon,
                scripts=list(map(file_url, look.scripts)),
                has_sidebars=has_sidebars,
                asset=asset_url,
                slot=lambda slot: f"{_MARK}{slot}{_MARK}",
            )
        )
        self._pieces = html.split(_MARK)

    def around(self, **slots: str) -> Markup:
        """frame.html names the slots. One that is not given is empty, and one that is not Markup is text."""
        pieces = self._pieces.copy()
        texts = [slots.get(name, "") for name in self._pieces[1::2]]
        pieces[1::2] = [text if isinstance(text, Markup) else escape(text) for text in texts]  # `escape` would copy.
        return Markup("".join(pieces))
