"""Tokens that are made in C, since a vault has hundreds of thousands. markdown-it's rules see no difference."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, cast

from markdown_it.token import Token
from msgspec import Struct


class _Token(Struct, gc=False):
    """The fields of markdown-it's, in its order. Its methods are for renderers and for options that are off."""

    type: str
    tag: str
    nesting: int
    attrs: Mapping[str, str | int | float] = MappingProxyType({})
    map: list[int] | None = None
    level: int = 0
    children: list[Token] | None = None
    content: str = ""
    markup: str = ""
    info: str = ""
    meta: dict[Any, Any] = {}
    block: bool = False
    hidden: bool = False


new_token = cast(type[Token], _Token)
