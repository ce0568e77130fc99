"""The [site] table: name, description, addresses and language."""

from msgspec.structs import replace

from site_builder.authoring.mkdocs.setting import Setting
from site_builder.authoring.toml_text import config_text
from site_builder.diagnostics import Refused
from site_builder.source.config import Config, Site, parse_config

_NOT_AN_ADDRESS = "It is not an http(s) address without a query, fragment or password."


def site_of(settings: Setting, theme: Setting, folder_name: str) -> Site:
    """The language is empty if the project names none."""
    site = Site(
        name=settings["site_name"].text() or folder_name,
        description=settings["site_description"].text(),
        html_redirects=settings["use_directory_urls"].is_false(),
    )
    language, locale = theme["language"], theme["locale"]
    return replace(
        site,
        url=_valid("url", settings["site_url"], _NOT_AN_ADDRESS),
        repo_url=_valid("repo_url", settings["repo_url"], _NOT_AN_ADDRESS),
        language=_valid("language", language if language.text() else locale, "It is not a language code."),
    )


def _valid(name: str, setting: Setting, complaint: str) -> str:
    """The value as the config's own reader normalises it. Empty if that refuses it."""
    if not (text := setting.text()):
        return ""
    try:
        return str(getattr(parse_config(config_text(Config(site=replace(Site(), **{name: text})), {})).site, name))
    except Refused:
        setting.leave(complaint)
        return ""
