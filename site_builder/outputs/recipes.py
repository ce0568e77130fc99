"""Makes a file in two steps, so that the first can tell whether the second would give anything new."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar, cast

import msgspec

from site_builder.neutral import Target, TargetKind, UrlOf
from site_builder.outputs.urls import UrlPlan

_View = TypeVar("_View")
_Key = TypeVar("_Key")


def _as_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{type(value)} has no digest")
    return str(value)


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_as_text)


def digest(*values: object) -> bytes:
    return hashlib.sha256(_ENCODER.encode(values)).digest()


@dataclass(frozen=True)
class Recipe(Generic[_Key, _View]):
    """For one kind of file. `render` learns of other notes only from the view, and by asking for their URLs."""

    view: Callable[[_Key], _View]
    render: Callable[[_View, UrlOf], str]


class Rendered(NamedTuple):
    content: bytes
    shown: bytes
    """Stands for its view and for every URL that it asked for."""
    targets: bytes
    """What it asked for."""


class Renderer:
    def __init__(self, plan: UrlPlan, common: bytes) -> None:
        """`common` stands for what every recipe is made with."""
        self._plan, self._common = plan, common
        self._urls: dict[bytes, str | None] = {}

    def render(self, recipe: Recipe[_Key, _View], view: _View) -> Rendered:
        asked: dict[str, None] = {}

        def locate(target: Target) -> str:
            asked[f"{target.kind}/{target.path}"] = None
            return self._plan.url(target)

        content = recipe.render(view, locate).encode()
        targets = "\0".join(asked).encode()
        return Rendered(content, self.shown(view, targets), targets)

    def shown(self, view: object, targets: bytes) -> bytes:
        """What `render` would give as `shown`, if it asked for the same targets. If that is the same, it would."""
        urls = self._urls
        listed = targets.split(b"\0") if targets else ()
        return digest(self._common, view, [urls.get(each) or self._url(each) for each in listed])

    def _url(self, target: bytes) -> str | None:
        kind, _, path = target.decode().partition("/")
        try:
            url = self._urls[target] = self._plan.url(Target(cast(TargetKind, kind), path))
        except KeyError:
            return None
        return url
