"""A page is rendered in two steps: its parts, which hold nothing of the visitor and may be kept, then the layout."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import Response
from markupsafe import Markup
from msgspec.structs import asdict

from reader_service.documents.addresses import API, PAGES, page_url, with_query
from reader_service.http.access import AnyRequest
from reader_service.http.envelope import CONTENT_SECURITY_POLICY
from reader_service.identity.secrets import csrf_token
from reader_service.web.addresses import GRAPH, SINGLE_SIGN_ON, theme_file_url
from reader_service.web.static import StaticFiles
from reader_service.web.wording import LANGUAGE_COOKIE, LANGUAGES, entries, language_of
from site_builder import material
from site_builder.areas import EVERYONE, has_guests
from site_builder.media import is_view
from site_builder.outputs.frame import Frame
from site_builder.outputs.note_style import body_classes
from site_builder.outputs.surroundings import Surroundings
from site_builder.outputs.wording import direction, words_for
from site_builder.pipeline.look import look_of
from site_builder.source.config import Config

NOTE_POLICY = f"{CONTENT_SECURITY_POLICY}; style-src-attr 'unsafe-inline'"
"""Maths, tables and authors' own HTML carry style attributes."""
DIAGRAM_POLICY = f"{NOTE_POLICY}; style-src-elem 'self' 'unsafe-inline'"
"""Mermaid puts a style element in each drawing."""
_SLOTS = ("meta", "head", "home", "tools", "account", "notices", "links_above", "content", "end")


@dataclass(frozen=True)
class Page:
    title: str
    main: Markup
    surroundings: Surroundings | None = None
    """None for a page without sidebars."""
    policy: str = CONTENT_SECURITY_POLICY


class Renderer:
    def __init__(self, config: Config, files: StaticFiles, *, passwords: bool = True, provider: bool = False) -> None:
        """`passwords` and `provider` are the ways to sign in that pages offer."""
        self._config, self._site, self._files = config, config.site, files
        self._passwords, self._provider = passwords, provider
        self._templates, self._frame = cache(self._environment), cache(self._new_frame)

    @property
    def features(self) -> tuple[str, ...]:
        return self._config.theme.features

    def language(self, request: AnyRequest) -> str:
        return language_of(request, self._site.language)

    def words(self, language: str) -> Any:
        return self._templates(language).globals["words"]

    def part(self, language: str, template: str, **context: object) -> Markup:
        return Markup(self._templates(language).get_template(f"{template}.html").render(context))

    def respond(
        self, request: AnyRequest, page: Page, status: int = 200, layout: str = "layout", **context: object
    ) -> Response[str]:
        html = self.whole(request, page, layout, **context)
        return html_response(html, status, {"Content-Security-Policy": page.policy})

    def whole(self, request: AnyRequest, page: Page, layout: str, **context: object) -> Markup:
        """`layout` is layout.html or a template that extends it."""
        visitor = request.scope.get("user")
        csrf = csrf_token(visitor.sign_in) if visitor and visitor.sign_in else ""
        language, template = self.language(request), f"{layout}.html"
        context |= {"page": page, "visitor": visitor, "csrf": csrf}
        slots = self._templates(language).get_template(template).make_module(context)
        frame = self._frame(language, bool(visitor and visitor.may("read")), page.surroundings is not None)
        return frame.around(
            title=Markup("{} - {}").format(page.title, self._site.name),
            topic=page.title,
            **asdict(page.surroundings or Surroundings()),
            **{name: getattr(slots, name) for name in _SLOTS},
        )

    def _new_frame(self, language: str, may_read: bool, has_sidebars: bool) -> Frame:
        """The look's files are in the snapshot, so only a reader gets them. Its scripts are for the site alone."""
        look = look_of(self._config.theme, lambda key, _: may_read and key != "scripts")
        return Frame(
            self._site.name,
            language,
            look,
            self._files.url,
            theme_file_url,
            site_url=self._site.url,
            has_sidebars=has_sidebars,
        )

    def _environment(self, language: str) -> Environment:
        templates = Environment(
            loader=PackageLoader("reader_service.web"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        templates.globals.update(
            words=SimpleNamespace(**{key: words[language] for key, words in entries()}),
            words_under=cache(lambda area: {key: words[language] for key, words in entries() if key.startswith(area)}),
            language=language,
            site=self._site,
            direction=direction(self._site.language),
            is_view=is_view,
            has_guests=has_guests,
            EVERYONE=EVERYONE,
            static=self._files.url,
            icon=cache(lambda name: Markup(material.octicon(name).replace("<svg", '<svg aria-hidden="true"', 1))),
            search_tips=words_for(language)["search_tips"],
            search_icon=Markup(material.icon("material/magnify")),
            body_classes=body_classes,
            mkdocs=self._config.markdown.mkdocs,
            takes_passwords=self._passwords,
            provider_url=self._provider and SINGLE_SIGN_ON,
            page_url=page_url,
            with_query=with_query,
            API=API,
            PAGES=PAGES,
            GRAPH=GRAPH,
            LANGUAGES=LANGUAGES,
            LANGUAGE_COOKIE=LANGUAGE_COOKIE,
        )
        return templates


def html_response(html: Markup, status: int = 200, headers: Mapping[str, str] | None = None) -> Response[str]:
    return Response(str(html), status_code=status, media_type="text/html", headers=headers)


def redirect(url: str) -> Response[str]:
    return Response("", status_code=303, media_type="text/plain", headers={"Location": url})
