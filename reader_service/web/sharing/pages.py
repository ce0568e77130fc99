"""The page that an outsider gets. It is the same for whoever asks, signed in or not."""

from functools import cache

from litestar import Response
from markupsafe import Markup

from reader_service.http.access import AnyRequest
from reader_service.http.envelope import CONTENT_SECURITY_POLICY
from reader_service.shares.renditions import Rendition
from reader_service.web.addresses import theme_file_url
from reader_service.web.rendering import DIAGRAM_POLICY, NOTE_POLICY, Renderer, html_response
from reader_service.web.static import StaticFiles
from site_builder.neutral import Target, relink_html
from site_builder.outputs.frame import Frame
from site_builder.outputs.pages import has_diagram
from site_builder.outputs.panel import panel_html, under_title
from site_builder.pipeline.look import look_of
from site_builder.source.config import Config

UNLISTED = {"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex, nofollow"}
"""The URL is the secret, so no other site and no search engine may learn it."""


class SharedPages:
    def __init__(self, config: Config, files: StaticFiles, renderer: Renderer) -> None:
        self._config, self._files, self._renderer = config, files, renderer
        self._frame = cache(self._new_frame)

    def note(self, request: AnyRequest, rendition: Rendition, files: str, *, framed: bool = False) -> Response[str]:
        """An attachment's URL is `files` and its id. `framed` lets the reader's own pages show it."""

        def url_of(target: Target) -> str:
            if target.kind != "attachment":
                return (target.path == rendition.page.path and target.hash) or "#"
            attachment = rendition.attachments.get(target.path)
            return files + attachment.sha256 + target.hash if attachment else "#"

        language, page = self._renderer.language(request), rendition.page
        panel, body = under_title(
            panel_html(rendition.panel, url_of, language),
            relink_html(rendition.html, url_of),
            starts_with_title=page.starts_with_title,
        )
        parts = {"panel": Markup(panel), "body": Markup(body), "is_mkdocs": rendition.note.view.is_mkdocs}
        main = self._renderer.part(language, "sharing/note", document=page, **parts)
        draws = has_diagram(body)
        policy = DIAGRAM_POLICY if draws else NOTE_POLICY
        if framed:
            policy = policy.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
        html = self._whole(language, page.title, main, draws_diagrams=draws)
        return html_response(html, headers={**UNLISTED, "Content-Security-Policy": policy})

    def missing(self, request: AnyRequest) -> Response[str]:
        """It gives no cause, and no way into a reader that the visitor has no account for."""
        language = self._renderer.language(request)
        title, main = self._renderer.words(language).share_missing, self._renderer.part(language, "sharing/missing")
        headers = {**UNLISTED, "Content-Security-Policy": CONTENT_SECURITY_POLICY}
        return html_response(self._whole(language, title, main, draws_diagrams=False), 404, headers)

    def _whole(self, language: str, title: str, main: Markup, *, draws_diagrams: bool) -> Markup:
        return self._frame(language).around(
            title=f"{title} - {self._config.site.name}",
            head=self._renderer.part(language, "sharing/head", draws_diagrams=draws_diagrams),
            home="#",
            content=main,
        )

    def _new_frame(self, language: str) -> Frame:
        """Without the look's own files, which only a reader may fetch."""
        site, look = self._config.site, look_of(self._config.theme, lambda key, path: False)
        return Frame(site.name, language, look, self._files.url, theme_file_url, site_url=site.url, has_sidebars=False)
