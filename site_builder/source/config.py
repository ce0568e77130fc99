"""The settings in pressmark.toml."""

from typing import Literal

from msgspec import Struct

from site_builder.media import MEDIA_TYPES

CONFIG_FILE = "pressmark.toml"
MB = 1024 * 1024


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Site(Table, frozen=True):
    name: str = "Pressmark"
    description: str = ""
    url: str = ""
    language: str = "en"
    repo_url: str = ""
    properties: tuple[str, ...] = ()


class Links(Table, frozen=True):
    broken: Literal["error", "warn"] = "error"


class Markdown(Table, frozen=True):
    strict_line_breaks: bool | None = None


class Attachments(Table, frozen=True):
    types: tuple[str, ...] = tuple(sorted(MEDIA_TYPES))


class NoteType(Table, frozen=True):
    required: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()


class Limits(Table, frozen=True):
    note_bytes: int = 5 * MB
    frontmatter_bytes: int = 64 * 1024
    attachment_bytes: int = 100 * MB
    documents: int = 50_000
    nesting: int = 100
    embed_depth: int = 10
    page_bytes: int = 20 * MB


class Config(Table, frozen=True):
    version: Literal[1] = 1
    content: str = "content"
    state_dir: str = ".pressmark"
    skip_folders: tuple[str, ...] = ("templates", "views")
    site: Site = Site()
    links: Links = Links()
    markdown: Markdown = Markdown()
    attachments: Attachments = Attachments()
    types: dict[str, NoteType] = {}
    limits: Limits = Limits()
