"""The one module that loads MkDocs and Material for MkDocs, so that they can be replaced.

It gives Material's icons, palettes, styles, translations and templates. Material's script stays behind: it would load
Mermaid from a CDN, call GitHub, and search with lunr.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from jinja2 import Environment

_ICON_NAME = re.compile(r"[a-z0-9]+(?:/[a-z0-9][a-z0-9-]{0,80}){1,2}")
_WITH_INLINE_SCRIPTS = ("partials/javascripts/base.html", "partials/javascripts/content.html")


@cache
def _folder() -> Path:
    # Found without an import, which every worker that parses notes would pay for.
    spec = find_spec("material")
    assert spec and spec.origin
    return Path(spec.origin).with_name("templates")


@lru_cache(maxsize=1024)
def icon(name: str) -> str | None:
    """The SVG of an icon such as `material/library` or `fontawesome/brands/github`. None if there is none."""
    file = _folder() / ".icons" / f"{name}.svg"
    return _text(file) if _ICON_NAME.fullmatch(name) and file.is_file() else None


def icon_of_code(code: str) -> str | None:
    """As `icon`, by the short code between the colons of `:fontawesome-brands-github:`."""
    return icon(code.replace("-", "/", 2 if code.startswith("fontawesome-") else 1))


def octicon(name: str) -> str:
    """The small icons of Pressmark's own controls."""
    return _text(_folder() / ".icons" / "octicons" / f"{name}-16.svg")


def stylesheet() -> str:
    return f"{_styles('main')}\n{_styles('palette')}"


@cache
def colour_names(role: Literal["primary", "accent"]) -> list[str]:
    return sorted(set(re.findall(rf"\[data-md-color-{role}=([a-z-]+)\]", _styles("palette"))))


@cache
def translations(*languages: str) -> Callable[[str], str]:
    """Gives the text for a key such as `footer.next`, in the first of the languages that Material has, else English."""
    from jinja2 import Template

    files = {file.stem.lower(): file for file in (_folder() / "partials" / "languages").glob("*.html")}
    chosen = next((name for name in map(str.lower, languages) if name in files), "en")
    macros = [vars(Template(_text(files[name])).module)["t"] for name in (chosen, "en")]
    return lambda key: next(filter(None, (str(macro(key)) for macro in macros)))


@cache
def templates(own: Path) -> "Environment":
    """Material's templates, behind those in the folder `own`."""
    from jinja2 import ChoiceLoader, DictLoader
    from mkdocs.theme import Theme  # It is slow to import, and most commands never need it.

    environment = Theme("material", custom_dir=str(own), locale="en").get_env()
    assert environment.loader
    environment.loader = ChoiceLoader([DictLoader(dict.fromkeys(_WITH_INLINE_SCRIPTS, "")), environment.loader])
    # MkDocs trusts titles to be HTML. Ours are text.
    environment.autoescape = True
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.auto_reload = False  # Else each page asks the disk whether ten templates have changed.
    environment.filters["url"] = lambda url: url  # Ours are already relative to the page.
    # Jinja would chain the globals to each template's own, and flatten the chain for every page.
    environment.make_globals = lambda d: environment.globals  # type: ignore[method-assign]
    return environment


def _styles(name: str) -> str:
    file = next((_folder() / "assets" / "stylesheets").glob(f"{name}.*.min.css"))
    return _text(file).partition("/*# sourceMappingURL")[0]


@cache
def _text(file: Path) -> str:
    return file.read_text("utf-8").strip()
