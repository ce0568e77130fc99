"""Turns the [site] and [theme] tables into the settings and the look of one audience's snapshot."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

import nh3
from msgspec import UNSET

from site_builder.diagnostics import Diagnostic, Refused, warning
from site_builder.media import PAGE_SUFFIXES
from site_builder.snapshot.look import NEUTRAL, Colours, Look, SocialLink
from site_builder.snapshot.model import SiteSettings
from site_builder.source.config import CONFIG_FILE, Config
from site_builder.source.config_lines import ConfigLines
from site_builder.source.encoding import decode
from site_builder.source.manifest import MANIFEST_FILES
from site_builder.source.model import Selection, Vault
from site_builder.source.names import suggestion
from site_builder.source.style_sheets import references
from site_builder.source.theme_settings import Palette, Theme

_FOOTER_TAGS = {"a", "b", "br", "code", "em", "i", "p", "small", "span", "strong", "sub", "sup"}


def site_settings(config: Config) -> SiteSettings:
    site, mkdocs = config.site, config.markdown.mkdocs
    return SiteSettings(
        site.name, site.description, site.url, site.language, mkdocs or UNSET, site.html_redirects or UNSET
    )


def look_for(vault: Vault, selection: Selection) -> Look:
    """An audience with no page gets nothing, so that a workspace with nothing public shows nothing of its owner."""

    def admits(key: str, path: str) -> bool:
        return (key != "scripts" or selection.audience == "public") and not _fault(vault, selection, path)

    return look_of(vault.config.theme, admits) if selection.notes else Look()


def look_warnings(vault: Vault) -> Iterator[Diagnostic]:
    lines, widest = ConfigLines(vault.files.tree), vault.public if vault.public.notes else vault.internal
    for key, path in vault.config.theme.named_files():
        if fault := _fault(vault, widest, path):
            yield lines.warning("theme_file", ("theme", key), path, fault)
        elif key == "css":
            yield from _unnamed_files(vault, path)


def _unnamed_files(vault: Vault, sheet: str) -> Iterator[Diagnostic]:
    named = {path for _, path in vault.config.theme.named_files()}
    with suppress(Refused):  # If it cannot be read at all, the snapshot says so.
        for url, path, line in references(sheet, decode(b"".join(vault.stream_attachment(sheet))).text):
            if path in vault.files.paths and path not in named:
                message = f'The site has no "{url}". Add "{path}" to "theme.files" in {CONFIG_FILE}.'
                yield warning("theme_file", message, vault.workspace_path(sheet), line)


def look_of(theme: Theme, admits: Callable[[str, str], bool]) -> Look:
    """`admits` is asked of each file, with the key that names it."""
    files: dict[str, tuple[str, ...]] = {}
    for key, path in theme.named_files():
        if admits(key, path):
            files[key] = (*files.get(key, ()), path)
    logo, favicon, image = (files.get(key, ("",))[0] for key in ("logo", "favicon", "image"))
    repository = urlsplit(theme.repository)
    return Look(
        logo=logo,
        logo_icon=theme.logo_icon,
        favicon=favicon,
        image=image,
        mode=theme.mode,
        light=_colours(theme, theme.light, "default", has_css="css" in files),
        dark=_colours(theme, theme.dark, "slate", has_css="css" in files),
        features=theme.features,
        hide=theme.hide,
        footer=nh3.clean(theme.footer, tags=_FOOTER_TAGS, attributes={"a": {"href", "title"}}, link_rel=None),
        social=tuple(SocialLink(each.icon, each.url, each.name) for each in theme.social),
        repository=theme.repository,
        repository_name=theme.repository_name or repository.path.strip("/") or repository.netloc,
        repository_icon=theme.repository_icon,
        edit_url=theme.edit_url and theme.edit_url.rstrip("/") + "/",
        css=files.get("css", ()),
        scripts=files.get("scripts", ()),
        others=files.get("files", ()),
    )


def _colours(theme: Theme, palette: Palette, usual: str, *, has_css: bool) -> Colours:
    """Only the owner's style sheets can say what their own scheme and `custom` look like."""
    scheme = palette.scheme if has_css or palette.scheme in ("default", "slate") else ""
    chosen = palette.primary or theme.primary, palette.accent or theme.accent
    primary, accent = (colour if colour and (has_css or colour != "custom") else NEUTRAL for colour in chosen)
    return Colours(scheme or usual, primary, accent)


def _fault(vault: Vault, selection: Selection, path: str) -> str | None:
    files = vault.files
    if path not in files.paths:
        advice = suggestion(path, files.paths) or " Write its path from the vault's root."
        return f"is not in the vault, or git ignores it.{advice}"
    real = files.real(path)
    if real is None or real.lower().endswith(PAGE_SUFFIXES):
        return "is a symbolic link to a note, or out of the vault. Put the file itself here."
    if reason := files.bar(path):
        return f"cannot be published: {reason}. Move the file."
    if selection.rules.admits(path) or vault.public.rules.admits(path):
        return None
    return f'is kept out by {MANIFEST_FILES[selection.audience]}. Take it off "exclude", or add it to "attachments".'
