"""Renders a page of the dashboard. After a change, a script fetches its list again, without the layout, as a `part`."""

from dataclasses import dataclass

from litestar import Response

from reader_service.http.access import AnyRequest, visitor_of
from reader_service.web.rendering import Page, Renderer, html_response


@dataclass(frozen=True)
class Sections:
    renderer: Renderer
    layout: str = "dashboard/layout"
    """A section with scripts and dialogs of its own has a template that extends this one."""

    def page(self, request: AnyRequest, section: str, template: str = "", **context: object) -> Page:
        language = self.renderer.language(request)
        main = self.renderer.part(language, f"dashboard/{template or section}", visitor=visitor_of(request), **context)
        return Page(getattr(self.renderer.words(language), f"desk_{section}"), main)

    def respond(self, request: AnyRequest, section: str, page: Page) -> Response[str]:
        if "part" in request.query_params:
            return html_response(page.main)
        return self.renderer.respond(request, page, layout=self.layout, section=section)

    def show(self, request: AnyRequest, section: str, template: str = "", **context: object) -> Response[str]:
        return self.respond(request, section, self.page(request, section, template, **context))
