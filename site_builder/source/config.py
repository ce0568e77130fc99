"""The settings in pressmark.toml."""

import ipaddress
import math
import posixpath
import re
import tomllib
from collections.abc import Iterator
from datetime import tzinfo
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from site_builder.diagnostics import Refused, error, in_order
from site_builder.media import MEDIA_TYPES
from site_builder.source.encoding import decode
from site_builder.source.key_lines import line_of, toml_lines
from site_builder.source.markdown_settings import Markdown, markdown_problems
from site_builder.source.names import fold, is_within, nfc, suggestion
from site_builder.source.navigation_settings import Navigation, navigation_problems
from site_builder.source.repository import find_root
from site_builder.source.schema import Problem, convert
from site_builder.source.search_settings import Search, search_problems
from site_builder.source.theme_settings import Theme, normalised_theme, theme_problems
from site_builder.source.time_zones import zone_named, zone_names

CONFIG_FILE = "pressmark.toml"
OUTPUT_FOLDERS = ("site", "snapshots")
MB = 1024 * 1024

Positive = Annotated[int, Meta(ge=1)]

_WEB_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::[0-9]{1,5})?(?:/[^\s?#<>\"\\]*)?")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[A-Za-z0-9]{2,8})*")
_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([smhdw]?)")
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 24 * 3600, "w": 7 * 24 * 3600}
_LONGEST_SECONDS = 7 * _UNIT_SECONDS["d"]
_NO_BRANCH = re.compile(r"^[-+/]|(?:^|/)\.|[\x00-\x20\x7f~^:?*\[\\]|\.\.|//|@\{|[./]$|\.lock(?:/|$)|^(?:HEAD|@)$")


class Site(Struct, frozen=True):
    name: str = "Pressmark"
    description: str = ""
    url: str = ""
    language: str = "en"
    repo_url: str = ""
    properties: tuple[str, ...] = ()
    timezone: str = "UTC"
    deploy_dir: str = ""
    html_redirects: bool = False

    def lists(self, name: str) -> bool:
        """Whether `properties` makes this property public."""
        listed = _folded(self.properties)
        return "*" in listed or fold(name) in listed

    def zone(self) -> tzinfo:
        return zone_named(self.timezone)


@lru_cache(maxsize=8)
def _folded(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold, names))


class Links(Struct, frozen=True):
    broken: Literal["error", "warn"] = "error"


class Attachments(Struct, frozen=True):
    types: tuple[str, ...] = tuple(sorted(MEDIA_TYPES))
    strip: bool = False


class NoteType(Struct, frozen=True):
    required: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()


class Limits(Struct, frozen=True):
    note_bytes: Positive = 5 * MB
    frontmatter_bytes: Positive = 64 * 1024
    attachment_bytes: Positive = 100 * MB
    documents: Positive = 50_000
    nesting: Positive = 100
    embed_depth: Positive = 10
    page_bytes: Positive = 20 * MB
    page_elements: Positive = 500_000
    page_words: Positive = 2_500_000
    query_characters: Positive = 1000
    query_source_characters: Positive = 100_000
    query_steps: Positive = 2_000_000
    query_rows: Positive = 50_000
    query_value_size: Positive = 200_000


class Service(Struct, frozen=True):
    url: str = ""
    trusted_proxies: tuple[str, ...] = ()
    token_requests_per_minute: Positive = 600
    password_sign_in: bool = True


Grants = tuple[Literal["read", "write", "publish", "guest", "admin"], ...]


class Oidc(Struct, frozen=True):
    issuer: str = ""
    client_id: str = ""
    scopes: tuple[str, ...] = ("email", "profile")
    groups_claim: str = "groups"
    groups: dict[str, Grants] = {}
    emails: dict[str, Grants] = {}


class Sync(Struct, frozen=True):
    remote: str = ""
    branch: str = ""
    interval: float | str = 0
    timeout: float | str = 60
    push_branch: str = ""
    remote_is_private: bool = False


class Notifications(Struct, frozen=True):
    shared: tuple[Literal["review", "returned", "published", "sync"], ...] = ("review", "published", "sync")


class Config(Struct, frozen=True):
    version: Literal[1] = 1
    content: str = "content"
    state_dir: str = ".pressmark"
    skip_folders: tuple[str, ...] = ("templates", "views")
    site: Site = Site()
    theme: Theme = Theme()
    navigation: Navigation = Navigation()
    links: Links = Links()
    markdown: Markdown = Markdown()
    attachments: Attachments = Attachments()
    types: dict[str, NoteType] = {}
    limits: Limits = Limits()
    search: Search = Search()
    service: Service = Service()
    oidc: Oidc = Oidc()
    sync: Sync = Sync()
    notifications: Notifications = Notifications()


def seconds(duration: float | str) -> float:
    """Of a number, or of a text such as "5m". NaN for any other text, which a loaded config never has."""
    if not isinstance(duration, str):
        return duration
    match = _DURATION.fullmatch(duration)
    return float(match[1]) * _UNIT_SECONDS[match[2]] if match else math.nan


def load_config(workspace: Path) -> Config:
    """Raises Refused with every problem."""
    try:
        data = (workspace / CONFIG_FILE).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise missing_config() from None
    except OSError as problem:
        raise Refused(error("unreadable", f"This file cannot be read: {problem.strerror}.", CONFIG_FILE)) from None
    workspace = workspace.resolve()
    return parse_config(data, depth=len(workspace.relative_to(find_root(workspace) or workspace).parts))


def missing_config() -> Refused:
    message = f"There is no {CONFIG_FILE} here. Run `pressmark init` to make one, or name the workspace with -C."
    return Refused(error("config_missing", message))


def parse_config(data: bytes, depth: int = 0) -> Config:
    """`depth` is how many folders the workspace lies below its repository's root."""
    text = decode(data, CONFIG_FILE).text
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as problem:
        place = re.search(r"at line ([0-9]+)", str(problem))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        message = f'This is not valid TOML: {problem}. Write each key once, as name = "text", with / in paths.'
        raise Refused(error("config_invalid", message, CONFIG_FILE, line)) from None
    config, problems = convert(table, Config)
    config = _normalised(config)
    problems += [*_folder_problems(config, depth), *_site_problems(config.site), *_service_problems(config.service)]
    problems += [*_sync_problems(config.sync), *_sign_in_problems(config)]
    problems += markdown_problems(config.markdown, depth)
    problems += [*theme_problems(config.theme), *navigation_problems(config.navigation)]
    problems += search_problems(config.search)
    if problems:
        lines = toml_lines(text)
        raise Refused(
            *in_order(error("config_invalid", p.message, CONFIG_FILE, line_of(p.key, lines)) for p in problems)
        )
    return config


def _normalised(config: Config) -> Config:
    def folder(path: str) -> str:
        return posixpath.normpath(nfc(path).replace("\\", "/")) if path else ""

    site = config.site
    language, dash, region = site.language.replace("_", "-").partition("-")
    return replace(
        config,
        content=folder(config.content),
        state_dir=folder(config.state_dir),
        skip_folders=tuple(map(folder, config.skip_folders)),
        site=replace(site, url=site.url and site.url.rstrip("/") + "/", language=language.lower() + dash + region),
        theme=normalised_theme(config.theme),
        attachments=replace(config.attachments, types=tuple(t.lower().lstrip("*.") for t in config.attachments.types)),
    )


def _folder_problems(config: Config, depth: int) -> Iterator[Problem]:
    content = config.content
    if not content or PureWindowsPath(content).anchor or content.startswith("~/"):
        yield Problem(("content",), '"content" must be a path from the workspace, such as "notes" or ".".')
    elif content.split("/").count("..") > depth:
        yield Problem(("content",), f'The vault "{content}" is outside the repository. Move {CONFIG_FILE} into it.')
    elif any(is_within(content, output) for output in OUTPUT_FOLDERS):
        yield Problem(("content",), f'Pressmark writes its output where the vault "{content}" is. Move the vault.')
    state = config.state_dir
    if state in ("", ".") or is_within(content, state) or any(is_within(state, output) for output in OUTPUT_FOLDERS):
        yield Problem(("state_dir",), '"state_dir" must be a folder of its own, apart from site/ and snapshots/.')
    for name in config.skip_folders:
        if name in ("", ".", "..") or "/" in name or "*" in name:
            message = f'"{name}" is not the name of a folder at the top of the vault. Use "exclude" in a manifest.'
            yield Problem(("skip_folders",), message)


def _site_problems(site: Site) -> Iterator[Problem]:
    for name, address in (("url", site.url), ("repo_url", site.repo_url)):
        if address and not _WEB_ADDRESS.fullmatch(address):
            example = "https://example.org/handbook/"
            yield Problem(("site", name), f'"site.{name}" must be like "{example}": no query, fragment or password.')
    if not _LANGUAGE.fullmatch(site.language):
        yield Problem(("site", "language"), f'"{site.language}" is not a language code such as "en", "zh" or "zh-TW".')
    if not site.name.strip():
        yield Problem(("site", "name"), '"site.name" is empty. Give the site a name, or remove the key.')
    try:
        site.zone()
    except KeyError:
        # Signs are reversed in names such as Etc/GMT+8, so one is never offered for an offset.
        places = (name for name in zone_names().values() if "GMT" not in name and "/" in name)
        advice = suggestion(site.timezone.strip().replace(" ", "_"), places)
        message = f'"{site.timezone}" is not an IANA time zone such as "Europe/Paris", "Asia/Shanghai" or "UTC".'
        yield Problem(("site", "timezone"), message + advice)


def _service_problems(service: Service) -> Iterator[Problem]:
    if service.url and not (_WEB_ADDRESS.fullmatch(service.url) and service.url.rstrip("/").count("/") == 2):
        yield Problem(("service", "url"), '"service.url" must be like "https://docs.example.org", with no path.')
    for proxy in service.trusted_proxies:
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            message = f'"{proxy}" is neither an address, such as "127.0.0.1", nor a network, such as "10.0.0.0/8".'
            yield Problem(("service", "trusted_proxies"), message)


def _sync_problems(sync: Sync) -> Iterator[Problem]:
    if sync.remote.startswith("-") or not sync.remote.isprintable():
        yield Problem(("sync", "remote"), '"sync.remote" must be a URL, a path, or the name of a remote, as "origin".')
    for name, branch in (("branch", sync.branch), ("push_branch", sync.push_branch)):
        if _NO_BRANCH.search(branch):
            yield Problem(("sync", name), f'"{branch}" cannot be the name of a branch. Write one such as "main".')
    for name, duration, least in (("interval", sync.interval, 0), ("timeout", sync.timeout, 1)):
        if not least <= seconds(duration) <= _LONGEST_SECONDS:
            message = f'"sync.{name}" must be seconds, or text such as "90s", "5m" or "2h", from {least} up to "7d".'
            yield Problem(("sync", name), message)


def is_secure_address(url: str) -> bool:
    """Plain HTTP is safe only if it does not leave the machine."""
    return re.match(r"https://|http://(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?(?:/|\Z)", url) is not None


def _sign_in_problems(config: Config) -> Iterator[Problem]:
    oidc = config.oidc
    if bool(oidc.issuer) != bool(oidc.client_id):
        yield Problem(("oidc",), '[oidc] needs both "issuer" and "client_id".')
    if oidc.issuer and not is_secure_address(oidc.issuer):
        yield Problem(("oidc", "issuer"), '"oidc.issuer" must be like "https://login.example.org".')
    if not (oidc.issuer or config.service.password_sign_in):
        yield Problem(("service", "password_sign_in"), "Without passwords nobody could sign in. Set up [oidc] first.")
