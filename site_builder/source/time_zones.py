"""Time zones from the tzdata package, since the system's own rules differ between machines."""

from collections.abc import Mapping
from datetime import UTC, tzinfo
from functools import cache
from importlib import resources
from typing import Any
from zoneinfo import ZoneInfo


class _Zone(ZoneInfo):
    def __reduce__(self) -> tuple[Any, ...]:
        """A zone that was read from a file cannot otherwise be pickled."""
        return zone_named, (self.key,)


@cache
def zone_names() -> Mapping[str, str]:
    """Each IANA name, by its spelling in lower case."""
    names = resources.files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    return {name.lower(): name for name in names}


def zone_named(name: str) -> tzinfo:
    """Takes any letter case. Raises KeyError for an unknown name."""
    return UTC if name.upper() == "UTC" else _read_zone(zone_names()[name.lower()])


@cache
def _read_zone(key: str) -> tzinfo:
    with resources.files("tzdata").joinpath("zoneinfo", *key.split("/")).open("rb") as file:
        return _Zone.from_file(file, key=key)
