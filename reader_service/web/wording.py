"""The words of the interface, and which language a request gets. Each area has a file in wording/."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from reader_service.http.access import AnyRequest
from site_builder.outputs.wording import base_language

LANGUAGES = {"en": "English", "zh": "中文"}
LANGUAGE_COOKIE = "pressmark_language"

_ACCEPTED = re.compile(r"\s*([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?))?\s*")


@cache
def entries() -> tuple[tuple[str, dict[str, str]], ...]:
    """Each key, with its words by language."""
    files = sorted(Path(__file__).with_name("wording").glob("*.toml"))
    return tuple(entry for file in files for entry in tomllib.loads(file.read_text("utf-8")).items())


def language_of(request: AnyRequest, site_language: str) -> str:
    return _language(
        request.cookies.get(LANGUAGE_COOKIE, ""), request.headers.get("accept-language", ""), site_language
    )


@lru_cache(64)
def _language(chosen: str, header: str, site_language: str) -> str:
    wishes = (chosen, *_accepted(header), site_language)
    return next((language for language in map(base_language, wishes) if language in LANGUAGES), "en")


def _accepted(header: str) -> list[str]:
    matches = map(_ACCEPTED.fullmatch, header.split(","))
    weights = {match[1]: float(match[2] or 1) for match in matches if match}
    return sorted((tag for tag, weight in weights.items() if weight), key=lambda tag: -weights[tag])
